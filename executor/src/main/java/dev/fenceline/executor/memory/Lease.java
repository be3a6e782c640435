package dev.fenceline.executor.memory;

import dev.fenceline.executor.SoftwareQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A buffer from {@link BufferPool#lease}. A scope closes what it owns only once all its queues have
 * settled, so no other of them need be named for the release. As always, each must first wait for
 * the queue that the buffer was leased for.
 *
 * <p>Any thread may call any method, and none blocks.
 *
 * @param <B> the type of the buffer
 */
public final class Lease<B> implements AutoCloseable {
  private final BufferPool<B> pool;
  private final SoftwareQueue<?> queue;

  /** Cleared by the first thread that closes it. */
  private final AtomicReference<@Nullable B> buffer;

  Lease(BufferPool<B> pool, SoftwareQueue<?> queue, B buffer) {
    this.pool = pool;
    this.queue = queue;
    this.buffer = new AtomicReference<>(buffer);
  }

  /**
   * {@return the buffer}
   *
   * @throws IllegalStateException if the lease is closed
   */
  public B buffer() {
    B own = buffer.get();
    if (own == null) {
      throw new IllegalStateException(
          "the lease is closed, and its buffer is released: lease another");
    }
    return own;
  }

  /** Releases the buffer against the queue that it was leased for. A second call does nothing. */
  @Override
  public void close() {
    if (buffer.get() == null) {
      return;
    }
    // This may run out of heap or stack, so it comes before the lease lets go.
    Release release = BufferPool.releaseAgainst(queue);
    B own = buffer.getAndSet(null);
    if (own != null) {
      pool.release(own, release);
    }
  }
}
