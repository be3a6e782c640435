package dev.fenceline.examples.server;

import dev.fenceline.executor.Event;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fixed set of buffers, as pinned device memory would be. Any thread may call any method. */
final class BufferPool {
  private final BlockingQueue<int[]> free;

  BufferPool(int buffers, int length) {
    free = new ArrayBlockingQueue<>(buffers);
    Stream.generate(() -> new int[length]).limit(buffers).forEach(free::add);
  }

  /** Returns null if none comes free in time. */
  int @Nullable [] borrow(long timeoutNanos) throws InterruptedException {
    return free.poll(timeoutNanos, TimeUnit.NANOSECONDS);
  }

  /** A request can fail or be answered while a command still writes to its buffer. */
  void returnOnceSettled(int[] buffer, Event lastUse) {
    Future<?> unused = lastUse.settled().toCompletableFuture().thenRun(() -> free.add(buffer));
  }

  int available() {
    return free.size();
  }
}
