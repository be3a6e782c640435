package dev.fenceline.jmh.peers;

import com.google.common.util.concurrent.MoreExecutors;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/** Each port is one of Guava's sequential executors. They have no bound, so a scenario sets one. */
final class GuavaBackend implements Backend {
  private final ExecutorService pool;

  GuavaBackend(ExecutorService pool) {
    this.pool = pool;
  }

  @Override
  public Port open() {
    return new SequentialPort(MoreExecutors.newSequentialExecutor(pool));
  }

  @Override
  public void stop() {
    pool.shutdown();
  }

  private record SequentialPort(Executor executor) implements Port {
    @Override
    public void enqueue(Runnable command) {
      executor.execute(command);
    }

    @Override
    public void synchronize() {
      CompletableFuture.runAsync(() -> {}, executor).join();
    }
  }
}
