package dev.fenceline.executor.event;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** An action that waits on the timer thread of {@link CompletableFuture}, and must not block. */
public final class Timeout {
  private final CompletableFuture<Boolean> timer = new CompletableFuture<>();

  private Timeout() {}

  public static Timeout after(long nanos, Runnable action) {
    Timeout timeout = new Timeout();
    FutureCompleter.runAfter(
        timeout.timer,
        () -> {
          if (timeout.timer.isCompletedExceptionally()) {
            action.run();
          }
        });
    CompletableFuture<?> unused = timeout.timer.orTimeout(nanos, TimeUnit.NANOSECONDS);
    return timeout;
  }

  /** The timer then lets go of the action. */
  public void cancel() {
    timer.complete(true);
  }
}
