package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.SteppedSed;
import java.util.List;

/** An output that was enqueued before a step is in time, whatever others are in the middle of. */
final class StepAgainstAnotherProducer extends BlockingRace {
  private final SteppedSed rig = new SteppedSed(2, 1, parker);
  private final SoftwareQueue<Output> own = rig.open(ErrorPolicy.failFast());
  private final SoftwareQueue<Output> other = rig.open(ErrorPolicy.failFast());

  @Override
  List<Act> actors() {
    return List.of(
        () -> other.enqueue(SteppedSed.inCycle("b", 2)),
        () -> {
          own.enqueue(SteppedSed.inCycle("a", 1));
          rig.device.advanceTo(8);
        });
  }

  @Override
  void verify() {
    rig.device.runToEnd();
    assertThat(rig.outcomes()).isEqualTo("12");
  }
}
