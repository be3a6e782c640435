package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.event.FutureCompleter;
import java.util.concurrent.atomic.AtomicInteger;

/** A {@link BorrowedThread}, for the races in other packages. */
public final class BorrowedPlace {
  /** How often the place has been taken away for a stop. */
  public final AtomicInteger left = new AtomicInteger();

  private final BorrowedThread thread;

  public BorrowedPlace(HostRunner<?> runner) {
    thread =
        new BorrowedThread(
            runner, FutureCompleter.forExecutor(null, null), left::incrementAndGet, () -> {});
  }

  public boolean runTurn() {
    return thread.runTurn();
  }

  public void standIn() {
    thread.standIn();
  }

  public void endIfUnneeded() {
    thread.endIfUnneeded();
  }
}
