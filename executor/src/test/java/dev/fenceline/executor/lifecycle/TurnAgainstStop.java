package dev.fenceline.executor.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A borrowed thread's place ends exactly once, even if that thread never calls again. */
public final class TurnAgainstStop extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final AtomicInteger left = new AtomicInteger();
  private final BorrowedThread thread =
      new BorrowedThread(
          rig.runner(0), FutureCompleter.forExecutor(null, null), left::incrementAndGet, () -> {});

  public TurnAgainstStop() {
    rig.answerSignals();
  }

  @Override
  public List<Act> actors() {
    return List.of(
        thread::runTurn,
        () -> {
          rig.engine.stopThreads();
          thread.endIfUnneeded();
        });
  }

  @Override
  public void verify() {
    assertThat(left).hasValue(1);
  }
}
