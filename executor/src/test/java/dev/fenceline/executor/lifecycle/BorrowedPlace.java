package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** A {@link BorrowedThread}, for the races in other packages. */
public final class BorrowedPlace {
  /** How often the place has been taken away for a stop. */
  public final AtomicInteger left = new AtomicInteger();

  private final Engine<?> engine;
  private final BorrowedThread thread;

  /** Takes the place of hardware queue 0's thread. */
  public BorrowedPlace(SteppedExecutor<?> rig) {
    engine = rig.engine;
    thread =
        new BorrowedThread(
            rig.runner(0),
            FutureCompleter.forExecutor(null, null),
            left::incrementAndGet,
            () -> {});
  }

  public boolean runTurn() {
    return thread.runTurn();
  }

  public void standIn() {
    thread.standIn();
  }

  /** Stops the executor's threads, and then does what its last worker would. */
  public void stop() {
    engine.stopThreads();
    thread.endIfUnneeded();
  }
}
