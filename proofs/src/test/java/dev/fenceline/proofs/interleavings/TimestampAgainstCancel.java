package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.clock.Timestamp;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.TimedEvent;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * A timed event that is seen to succeed has its reading, and under a cancel its outcome never
 * changes.
 */
final class TimestampAgainstCancel extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final TimedEvent event = queue.recordTimed();
  private Status seen;
  private Timestamp reading;

  TimestampAgainstCancel() {
    queue.enqueue(journal.step("command"));
    rig.dispatch(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(this::runBoth, this::look, queue::cancel);
  }

  private void runBoth() {
    rig.hardware(0).tryRunNext();
    rig.hardware(0).tryRunNext();
  }

  private void look() {
    seen = Status.of(event);
    reading = seen == Status.SUCCEEDED ? event.timestamp() : null;
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran.size() + queue.stats().skipped()).isOne();
    assertThat(seen).isIn(Status.PENDING, Status.of(event));
    assertThat(Status.of(event))
        .isIn(Status.SUCCEEDED, journal.ran.isEmpty() ? Status.FAILED : Status.SUCCEEDED);
    assertThat(reading)
        .isEqualTo(seen == Status.SUCCEEDED ? rig.device.clock.at(rig.device.time) : null);
  }
}
