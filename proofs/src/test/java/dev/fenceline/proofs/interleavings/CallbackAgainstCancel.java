package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** G7: a callback that a cancel races with runs before its event settles, or never. */
final class CallbackAgainstCancel extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private final Runnable handedOver;
  private final Event covering;
  private Status seenByCallback;

  CallbackAgainstCancel() {
    CompletableFuture<Runnable> executor = new CompletableFuture<>();
    queue.callback(this::look, executor::complete);
    covering = queue.record();
    handedOver = executor.join();
  }

  @Override
  public List<Act> actors() {
    return List.of(handedOver::run, queue::cancel);
  }

  private void look() {
    seenByCallback = Status.of(covering);
  }

  @Override
  public void verify() {
    rig.answerSignals();
    assertThat(seenByCallback).isIn(null, Status.PENDING);
    assertThat(Status.of(covering))
        .isEqualTo(seenByCallback == null ? Status.FAILED : Status.SUCCEEDED);
  }
}
