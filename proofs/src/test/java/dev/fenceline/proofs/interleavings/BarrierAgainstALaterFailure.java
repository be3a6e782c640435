package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;

/**
 * G7: a failure that comes as a barrier throws is counted by that barrier or thrown by the next.
 */
final class BarrierAgainstALaterFailure extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue =
      rig.executor.queue("queue").errorPolicy(ErrorPolicy.failAtBarrier()).capacity(4).open();
  private final Event first;
  private long reported;

  BarrierAgainstALaterFailure() {
    queue.enqueue(journal.failing("first"));
    first = queue.record();
    queue.enqueue(journal.failing("second"));
    rig.dispatch(0);
    rig.hardware(0).tryRunNext();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.hardware(0).tryRunNext(), () -> reported = failuresAt(first));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(reported + failuresAt(queue.record())).isEqualTo(2);
    assertThat(Status.of(first)).isEqualTo(Status.FAILED);
  }

  private static long failuresAt(Event barrier) {
    return failuresOf(() -> barrier.synchronize(Duration.ZERO));
  }
}
