package dev.fenceline.jmh.peers;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A chain of {@link CompletableFuture}s for each producer, on one thread. */
final class FuturesBackend implements Backend {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final int slotsEach;

  FuturesBackend(int slotsEach) {
    this.slotsEach = slotsEach;
  }

  @Override
  public Port open() {
    return new ThrottledPort(slotsEach) {
      private CompletableFuture<?> last = CompletableFuture.completedFuture("start");

      @Override
      void add(Runnable command) {
        last = last.thenRunAsync(command, thread);
      }

      @Override
      CompletableFuture<?> mark() {
        return last;
      }
    };
  }

  @Override
  public void stop() {
    thread.shutdown();
  }
}
