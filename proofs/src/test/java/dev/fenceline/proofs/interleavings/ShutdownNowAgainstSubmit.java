package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.ExecutorService;

/** G10: a task that races with {@code shutdownNow} is rejected, returned or run, and only one. */
final class ShutdownNowAgainstSubmit extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final ExecutorService service =
      ExecutorInternals.serviceWithNoThread(
          rig.executor.queue("queue").shared().capacity(4).open());
  private final Runnable task = journal.step("task");
  private boolean accepted;
  private List<Runnable> returned;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> accepted = isAccepted(() -> service.execute(task)),
        () -> returned = service.shutdownNow());
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(service.isTerminated()).isTrue();
    assertThat(returned.size() + journal.ran.size()).isEqualTo(accepted ? 1 : 0);
  }
}
