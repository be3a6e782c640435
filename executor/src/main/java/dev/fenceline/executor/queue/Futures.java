package dev.fenceline.executor.queue;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.state.Point;
import dev.fenceline.queues.Waiter;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns points into futures, whose continuations never run on a worker or device thread. A
 * completing thread only passes the point to a relay, without a lock. The relay finds each future a
 * thread of its own, so that a continuation which blocks delays no other.
 */
public final class Futures {
  private static final long KEEP_ALIVE_SECONDS = 10;

  private static final ThreadPoolExecutor RELAY =
      pool(1, 1, new LinkedTransferQueue<>(), "fenceline-future-relay");
  private static final ThreadPoolExecutor COMPLETERS =
      pool(0, Integer.MAX_VALUE, new SynchronousQueue<>(), "fenceline-future");

  /** Futures that wait for a point. Guarded by the class's lock, which completion never takes. */
  private static long pending;

  private Futures() {}

  public static CompletableFuture<@Nullable Void> of(Point point) {
    CompletableFuture<@Nullable Void> future = new CompletableFuture<>();
    if (point.isComplete()) {
      complete(future, point);
      return future;
    }
    countPending(1);
    Waiter waiter = point.whenComplete(() -> relay(future, point));
    Future<?> unused =
        future.whenComplete(
            (result, failure) -> {
              waiter.cancel();
              countPending(-1);
            });
    return future;
  }

  /** Keeps the relay's thread alive while it may be needed, so that completion never starts it. */
  private static synchronized void countPending(int change) {
    pending += change;
    RELAY.allowCoreThreadTimeOut(pending == 0);
    RELAY.prestartCoreThread();
  }

  private static void relay(CompletableFuture<@Nullable Void> future, Point point) {
    Failure failure = point.failure();
    if (failure != null) {
      failure.fault().collect(); // Now, or the executor's close could overtake the relay.
    }
    RELAY.execute(() -> COMPLETERS.execute(() -> complete(future, point)));
  }

  private static void complete(CompletableFuture<@Nullable Void> future, Point point) {
    try {
      point.throwIfFailed();
      future.complete(null);
    } catch (CommandFailedException e) {
      future.completeExceptionally(e);
    }
  }

  private static ThreadPoolExecutor pool(
      int core, int most, BlockingQueue<Runnable> tasks, String name) {
    ThreadFactory daemons =
        task -> {
          Thread thread = new Thread(null, task, name, 0, /* inheritThreadLocals= */ false);
          thread.setDaemon(true);
          return thread;
        };
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(core, most, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS, tasks, daemons);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
