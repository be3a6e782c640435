package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G7: a loss reaches a queue that is just opening, and changes no outcome that has been seen. */
final class LossAgainstOpenAndCompletion extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final Throwable cause = new IllegalStateException("unplugged");
  private final Event event;
  private SoftwareQueue<Runnable> opened;
  private Status seen;

  LossAgainstOpenAndCompletion() {
    SoftwareQueue<Runnable> queue = rig.open("older", 0, 1);
    queue.enqueue(journal.step("older"));
    event = queue.record();
    rig.dispatch(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(this::open, () -> rig.device.host.lost(cause), this::complete);
  }

  private void open() {
    try {
      opened = rig.open("newer", 0, 1);
    } catch (IllegalStateException refused) {
      // There is then no queue to miss the loss.
    }
  }

  private void complete() {
    rig.hardware(0).tryRunNext();
    seen = Status.of(event);
  }

  @Override
  public void verify() {
    assertThat(event.isComplete()).isTrue();
    assertThat(seen).isIn(Status.PENDING, Status.of(event));
    if (opened != null) {
      assertThatThrownBy(() -> opened.enqueue(() -> {})).hasCause(cause);
    }
  }
}
