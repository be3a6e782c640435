package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.trace.Note;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompoundStepTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final SoftwareQueue<Runnable> queue = rig.executor.newQueue("q");
  private final QueueState<Runnable> state = ExecutorInternals.stateOf(queue);
  private final Step step = new Step(state);

  @Test
  void itBeginsWhenDueHoldsItsQueueAndIsReleasedOnceAtItsEnd() {
    addBehindACommand();
    assertThat(step.hasBegun()).isFalse();

    rig.runDry();
    assertThat(step.hasBegun()).isTrue();
    assertThat(List.of(step.isStopped(), step.isGivenUp(), step.isLent())).containsOnly(false);
    assertThat(queue.record().isComplete()).isFalse();
    assertThat(step.releases).isZero();

    step.isOver = true;
    step.onNews();
    step.onNews();
    assertThat(queue.record().isComplete()).isTrue();
    assertThat(step.releases).isOne();
  }

  @Test
  void oneThatIsSkippedNeverBeginsAndIsReleasedToo() {
    addBehindACommand();

    queue.cancel();

    assertThat(step.hasBegun()).isFalse();
    assertThat(step.releases).isOne();
  }

  private void addBehindACommand() {
    queue.enqueue(() -> {});
    Producer.of(state.control()).add(Entry.ofDirective(step));
  }

  private static final class Step extends CompoundStep<Runnable> {
    boolean isOver;
    int releases;

    Step(QueueState<Runnable> queue) {
      super(queue, "a step");
    }

    @Override
    protected boolean advance() {
      return isOver;
    }

    @Override
    protected void release() {
      releases++;
    }

    @Override
    public List<Part> runningParts() {
      return List.of();
    }

    @Override
    public Note note() {
      return new Note("step", List.of(), null);
    }
  }
}
