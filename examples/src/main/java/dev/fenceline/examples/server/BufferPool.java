package dev.fenceline.examples.server;

import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;

/** A fixed set of buffers, as pinned device memory would be. Any thread may call any method. */
final class BufferPool {
  private final Queue<Buffer> free = new ConcurrentLinkedQueue<>();

  BufferPool(int buffers, int length) {
    Stream.generate(() -> new Buffer(length)).limit(buffers).forEach(free::add);
  }

  Buffer borrow() {
    Buffer buffer = free.poll();
    if (buffer == null) {
      throw new RejectedExecutionException("all buffers are in use: try again later");
    }
    return buffer;
  }

  int available() {
    return free.size();
  }

  /** Closing it returns it to the pool. */
  final class Buffer implements AutoCloseable {
    final int[] values;

    private Buffer(int length) {
      values = new int[length];
    }

    @Override
    public void close() {
      Arrays.fill(values, 0);
      free.add(this);
    }
  }
}
