package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.Status;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/**
 * G7: an abort fails a queue of another executor that waits for it, though the source never ends.
 */
final class AbortAgainstAForeignDependant extends Race {
  private final SteppedExecutor upstream = stepped(DeviceKind.INLINE, 1);
  private final SteppedExecutor downstream = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> dependant = downstream.open("dependant", 0, 4);
  private Event end;

  AbortAgainstAForeignDependant() {
    SoftwareQueue<Runnable> source = upstream.open("source", 0, 4);
    source.enqueue(journal.step("stuck"));
    dependant.waitFor(source.record());
    upstream.dispatch(0);
    upstream.hardware(0).runWithoutCompleting();
  }

  @Override
  List<Act> actors() {
    return List.of(() -> end = dependant.record(), upstream.executor::abort);
  }

  @Override
  void verify() {
    downstream.runDry();
    assertThat(Status.of(end)).isEqualTo(Status.FAILED);
    assertThat(end.settled().isComplete()).isFalse();
  }
}
