package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * G7: an abort fails a queue of another executor that waits for it, though the source never ends.
 */
final class AbortAgainstAForeignDependant extends Race {
  private final SteppedExecutor<Runnable> upstream = stepped(DeviceKind.INLINE, 1);
  private final SteppedExecutor<Runnable> downstream = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> dependant = downstream.open("dependant", 0, 4);
  private Event end;

  AbortAgainstAForeignDependant() {
    SoftwareQueue<Runnable> source = upstream.open("source", 0, 4);
    source.enqueue(journal.step("stuck"));
    dependant.waitFor(source.record());
    upstream.dispatch(0);
    upstream.hardware(0).begin();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> end = dependant.record(), upstream.executor::abort);
  }

  @Override
  public void verify() {
    downstream.runDry();
    assertThat(Status.of(end)).isEqualTo(Status.FAILED);
    assertThat(end.settled().isComplete()).isFalse();
  }
}
