package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedSed;
import java.util.List;

/** An output that was enqueued before a step is in time, whatever others are in the middle of. */
final class StepAgainstAnotherProducer extends BlockingRace {
  private final SteppedSed rig = new SteppedSed(2, 1, parker);
  private final SoftwareQueue<Output> queue =
      rig.executor.queue("queue").capacity(2).shared().open();

  @Override
  public List<Act> actors() {
    return List.of(
        () -> queue.enqueue(SteppedSed.inCycle("b", 2)),
        () -> {
          queue.enqueue(SteppedSed.inCycle("a", 1));
          rig.device.advanceTo(8);
        });
  }

  @Override
  public void verify() {
    rig.device.runToEnd();
    assertThat(rig.outcomes()).isEqualTo("12");
  }
}
