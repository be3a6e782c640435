package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayDeque;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChildQueuesTest {

  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final QueueState<Runnable> parent = open("parent");
  private final ChildQueue<Runnable> child = newChild();

  @Test
  void ofTwoProducersThatOpenTheSameChildTheLaterClosesItsOwn() {
    ChildQueue<Runnable> spare = newChild();

    ChildQueue<Runnable> found =
        parent
            .children()
            .getOrOpen(
                0,
                () -> {
                  adoptChild();
                  return spare;
                });

    assertThat(found).isSameAs(child);
    assertThat(trySendTo(spare)).isFalse();
    assertThat(trySendTo(child)).isTrue();
  }

  @Test
  void aChildIsClosedOnceItsParentHasFinished() {
    adoptChild();

    parent.control().closeAsync();
    rig.runDry();

    assertThat(trySendTo(child)).isFalse();
  }

  @Test
  void aChildsBatchIsItsParentsWorkAndIsCancelledWithIt() {
    adoptChild();
    assertThat(parent.hasWorkOnDevice()).isFalse();
    assertThat(trySendTo(child)).isTrue();
    assertThat(parent.hasWorkOnDevice()).isTrue();

    parent.control().cancel();
    rig.runDry();

    assertThat(child.pollOutcome().taken()).isZero();
  }

  private void adoptChild() {
    assertThat(parent.children().getOrOpen(0, () -> child)).isSameAs(child);
  }

  private static boolean trySendTo(ChildQueue<Runnable> queue) {
    return queue.trySend(List.of(() -> {}), index -> "label", () -> {});
  }

  private ChildQueue<Runnable> newChild() {
    return new ChildQueue<>(open("child").control(), new ArrayDeque<>());
  }

  private QueueState<Runnable> open(String name) {
    return ExecutorInternals.stateOf(rig.executor.newQueue(name));
  }
}
