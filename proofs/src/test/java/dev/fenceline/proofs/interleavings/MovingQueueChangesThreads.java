package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G1, G9: a command arrives as one thread lets a moving queue go, and another may take it. */
final class MovingQueueChangesThreads extends Race {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").anyHardwareQueue().shared().open();
  private final Runnable second = journal.step("second");

  MovingQueueChangesThreads() {
    rig.answerSignals();
    queue.enqueue(journal.step("first"));
    rig.runner(0).takeWakeUp();
    rig.runner(0).step();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.step(0), () -> queue.enqueue(second), () -> rig.step(1));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactly("first", "second");
  }
}
