package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** A command that finishes while the totals are read is never counted twice. */
final class TotalsAgainstCompletion extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("q", 0, 4);
  private final Batch<Runnable> running;

  TotalsAgainstCompletion() {
    queue.enqueue(journal.step("one"));
    rig.answerSignals();
    running = rig.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(rig.executor::totals, running::completed);
  }

  @Override
  public void verify() {
    assertThat(rig.executor.totals().accepted()).isOne();
    assertThat(rig.executor.totals().finished()).isOne();
  }
}
