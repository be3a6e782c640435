package dev.fenceline.executor.memory;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.event.StackSpace;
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

  /** Set by the thread that leases it, and cleared by the first thread that closes it. */
  private final AtomicReference<@Nullable B> buffer = new AtomicReference<>();

  Lease(BufferPool<B> pool, SoftwareQueue<?> queue) {
    this.pool = pool;
    this.queue = queue;
  }

  /** The lease is made before its buffer is acquired, in case that runs out of memory. */
  Lease<B> holding(B acquired) {
    buffer.set(acquired);
    return this;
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
    StackSpace.require(); // Or an overflow in the release would lose the buffer.
    B own = buffer.getAndSet(null);
    if (own != null) {
      pool.release(queue, own);
    }
  }
}
