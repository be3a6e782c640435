package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Priority;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * A high queue lends to a timeline's signaller, whichever of the wait and the signal comes first.
 */
final class LoanAgainstAPromise extends Race {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final Timeline timeline = Timeline.create("timeline");
  private final SoftwareQueue<Runnable> high =
      rig.executor.queue("high").hardwareQueue(1).priority(Priority.HIGH).open();
  private final SoftwareQueue<Runnable> source = rig.open("source", 0, 4);

  LoanAgainstAPromise() {
    rig.open("bulk", 0, 4).enqueue(journal.step("bulk"));
    source.enqueue(journal.step("awaited"));
    source.handOver();
    high.waitFor(timeline.at(1));
  }

  @Override
  public List<Act> actors() {
    return List.of(
        ExecutorInternals.stateOf(high).control()::alert, () -> source.signal(timeline, 1));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactly("awaited", "bulk");
  }
}
