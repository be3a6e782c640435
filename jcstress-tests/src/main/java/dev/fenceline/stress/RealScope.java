package dev.fenceline.stress;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.scope.Scope;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A scope that owns one resource. It ends on a helper thread, so its executor is a real one. */
final class RealScope {
  private static final WorkExecutor<Runnable> EXECUTOR =
      WorkExecutor.builder(HostDevice.withQueues(1)).threadFactory(RealScope::newDaemon).build();

  final Scope<Runnable> scope = Scope.open(EXECUTOR, "request");
  final AtomicInteger closes = new AtomicInteger();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  RealScope() {
    scope.own(
        () -> {
          closes.incrementAndGet();
          closed.complete(true);
        });
  }

  /** Returns a future's value, the name of its failure's class, or "never". */
  static Object outcomeOf(CompletableFuture<?> future) {
    return future
        .<Object>handle(
            (value, failure) ->
                failure == null ? String.valueOf(value) : failure.getClass().getSimpleName())
        .completeOnTimeout("never", 30, TimeUnit.SECONDS)
        .join();
  }

  /** Waits for the first close of the resource, and returns how many there have been. */
  int awaitCloses() {
    return outcomeOf(closed).equals("never") ? 0 : closes.get();
  }

  private static Thread newDaemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    return thread;
  }
}
