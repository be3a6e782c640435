package dev.fenceline.jmh.peers;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A {@link ThreadPoolExecutor} of one thread, with a future only for a synchronize. */
final class PoolBackend implements Backend, Backend.Port {
  private final ThreadPoolExecutor pool;

  PoolBackend(int slots) {
    pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(slots));
    pool.prestartAllCoreThreads();
  }

  @Override
  public Port open() {
    return this;
  }

  /** This adds straight to the pool's queue, which is the only way to block on a full pool. */
  @Override
  public void enqueue(Runnable command) throws InterruptedException {
    pool.getQueue().put(command);
  }

  @Override
  public void synchronize() throws InterruptedException {
    call(() -> {});
  }

  @Override
  public void call(Runnable command) throws InterruptedException {
    CompletableFuture<@Nullable Void> reached = new CompletableFuture<>();
    enqueue(
        () -> {
          command.run();
          reached.complete(null);
        });
    reached.join();
  }

  @Override
  public void stop() {
    pool.shutdown();
  }
}
