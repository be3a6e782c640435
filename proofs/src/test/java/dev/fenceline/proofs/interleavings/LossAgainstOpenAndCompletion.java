package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.Status;
import dev.fenceline.proofs.SteppedExecutor;
import java.util.List;

/** G7: a loss reaches a queue that is just opening, and changes no outcome that has been seen. */
final class LossAgainstOpenAndCompletion extends Race {
  private final SteppedExecutor rig = stepped(DeviceKind.INLINE, 1);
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
  List<Act> actors() {
    return List.of(this::open, () -> rig.hardware(0).loseDevice(cause), this::complete);
  }

  private void open() {
    try {
      opened = rig.open("newer", 0, 1);
    } catch (IllegalStateException refused) {
      // There is then no queue to miss the loss.
    }
  }

  private void complete() {
    rig.hardware(0).runNext();
    seen = Status.of(event);
  }

  @Override
  void verify() {
    assertThat(event.isComplete()).isTrue();
    assertThat(seen).isIn(Status.PENDING, Status.of(event));
    if (opened != null) {
      assertThatThrownBy(() -> opened.enqueue(() -> {})).hasCause(cause);
    }
  }
}
