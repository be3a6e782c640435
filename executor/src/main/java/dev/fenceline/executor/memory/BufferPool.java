package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.Entry;
import dev.fenceline.executor.core.Epoch;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.ApiAccess.QueueParts;
import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands out buffers in stream order, as {@code cudaMallocAsync} does.
 *
 * <pre>{@code
 * B buffer = pool.acquire(queue, bytes);
 * queue.enqueue(commandThatUses(buffer));
 * pool.release(queue, buffer);             // at once, though the command has not run
 * }</pre>
 *
 * <p>A buffer may be used by the work that is added to its queue after the acquire, and by whatever
 * waits for that work. Until then its last user may still be running, so the calling thread must
 * not touch it. Its contents are whatever that user left. No cancel, reset or abort lets the
 * acquiring queue's work overlap an earlier use. A cancel drops the waits that you have added, so
 * another queue that shares the buffer must wait for that work again after its reset.
 *
 * <p>Requests are rounded up to a {@linkplain #sizeClassOf size class}, and the sizes of all
 * buffers never exceed the limit. Buffers are told apart by identity. One pool may serve the queues
 * of several executors.
 *
 * <p>Any thread may call any method, and each takes a lock briefly. The allocating and freeing
 * functions are called without that lock, on the calling thread unless stated. Only a method that
 * says so blocks.
 *
 * @param <B> the type of the buffers
 */
public final class BufferPool<B> implements AutoCloseable {
  private static final Deadline AT_ONCE = Deadline.afterNanos(0);
  private static final String WAITING = "waiting for a buffer at a pool's limit";
  private static final long SMALLEST_CLASS = 64;

  /** Each doubling of the size has two to the power of this many classes. */
  private static final int CLASS_BITS = 3;

  private final LongFunction<B> allocate;
  private final Consumer<B> free;
  private final long limit;
  private final long largest;

  /** Also the lock, which guards it and the line. */
  private final Stock<B> stock;

  private final BlockedAcquires line = new BlockedAcquires();

  private BufferPool(LongFunction<B> allocate, Consumer<B> free, long limit, long largest) {
    this.allocate = requireNonNull(allocate, "allocate is null");
    this.free = requireNonNull(free, "free is null");
    this.limit = Bounds.require("a pool's limit in bytes", limit, 1, Long.MAX_VALUE / 2);
    this.largest =
        Math.min(limit, Bounds.require("the largest buffer in bytes", largest, 1, Long.MAX_VALUE));
    this.stock = new Stock<>(limit, line::wakeFirsts);
  }

  /**
   * Makes an empty pool.
   *
   * @param <B> the type of the buffers
   * @param allocate makes a new buffer of a size in bytes
   * @param free ends a buffer that nothing uses any more; what it throws is logged
   * @param limitBytes the most that all its buffers may have together
   * @return the pool
   * @throws IllegalArgumentException unless the limit is from 1 to 2^62 - 1
   */
  public static <B> BufferPool<B> create(
      LongFunction<B> allocate, Consumer<B> free, long limitBytes) {
    return new BufferPool<>(allocate, free, limitBytes, Long.MAX_VALUE);
  }

  /**
   * Like {@link #create(LongFunction, Consumer, long)}, for an allocator that has a largest buffer.
   * Above that, a request is refused, and below it none is rounded up past it.
   *
   * @param <B> the type of the buffers
   * @param allocate makes a new buffer of a size in bytes
   * @param free ends a buffer that nothing uses any more; what it throws is logged
   * @param limitBytes the most that all its buffers may have together
   * @param largestBytes the most that one may have
   * @return the pool
   */
  public static <B> BufferPool<B> create(
      LongFunction<B> allocate, Consumer<B> free, long limitBytes, long largestBytes) {
    return new BufferPool<>(allocate, free, limitBytes, largestBytes);
  }

  /**
   * {@return the size that is allocated for a request} That is at least 64 bytes, at most an eighth
   * more than a larger request, and never more than the limit. A power of two stays as it is.
   *
   * @param bytes from 1 to the limit
   * @throws IllegalArgumentException if it is out of that range
   */
  public long sizeClassOf(long bytes) {
    Bounds.require("the bytes to acquire from this pool", bytes, 1, largest);
    long step = Math.max(1, Long.highestOneBit(bytes) >> CLASS_BITS);
    return Math.min(largest, Math.max(SMALLEST_CLASS, (bytes + step - 1) / step * step));
  }

  /**
   * Returns a buffer of at least the given size, for the work that is added to a queue from now on.
   * It takes the first of these that there is:
   *
   * <ol>
   *   <li>one that this very queue has released, on a device that runs commands in order;
   *   <li>one whose release has settled;
   *   <li>a new one, for which it may free idle buffers of other sizes;
   *   <li>any released one of that size class, behind a wait that this adds to the queue.
   * </ol>
   *
   * <p>That wait carries no failure over, and a cancel does not drop it. It takes a slot, so the
   * caller must be allowed to add to the queue. If there is no buffer at all, this blocks until
   * there is, or the queue fails. Later callers may pass a blocked one, but pause now and then so
   * that it is not passed for ever. If it throws, it has acquired nothing.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return the buffer, which must be released
   * @throws IllegalArgumentException if the size is out of range
   * @throws CommandFailedException if the queue has failed or been cancelled, or its device is lost
   * @throws IllegalStateException if the pool or the queue is closed, or if it would block a worker
   *     or device thread, or one that the queue's own work is waiting for
   * @throws CancellationException if the thread is interrupted while it is blocked; its interrupt
   *     flag stays set
   */
  public B acquire(SoftwareQueue<?> queue, long bytes) {
    return requireNonNull(acquireOrCancel(queue, bytes, Deadline.NEVER));
  }

  /**
   * Like {@link #acquire}, but returns nothing where that would block.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return the buffer, if there was one
   */
  public Optional<B> tryAcquire(SoftwareQueue<?> queue, long bytes) {
    return Optional.ofNullable(acquireOrCancel(queue, bytes, AT_ONCE));
  }

  /**
   * Like {@link #acquire}, but returns nothing after a timeout.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @param timeout the longest to wait
   * @return the buffer, if there was one
   * @throws InterruptedException if the thread is interrupted while it is blocked
   */
  public Optional<B> tryAcquire(SoftwareQueue<?> queue, long bytes, Duration timeout)
      throws InterruptedException {
    return Optional.ofNullable(acquireBy(queue, bytes, Deadline.after(timeout)));
  }

  /**
   * Like {@link #acquire}, for a {@code try} block or a scope to own.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return what releases the buffer against that queue, as it is closed
   */
  public Lease<B> lease(SoftwareQueue<?> queue, long bytes) {
    Lease<B> lease = new Lease<>(this, queue);
    return lease.holding(acquire(queue, bytes));
  }

  /**
   * Like {@link #lease}, but returns nothing where that would block.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return the lease, if there was a buffer
   */
  public Optional<Lease<B>> tryLease(SoftwareQueue<?> queue, long bytes) {
    Optional<Lease<B>> lease = Optional.of(new Lease<>(this, queue));
    return filled(lease, acquireOrCancel(queue, bytes, AT_ONCE));
  }

  /**
   * Like {@link #lease}, but returns nothing after a timeout.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @param timeout the longest to wait
   * @return the lease, if there was a buffer
   * @throws InterruptedException if the thread is interrupted while it is blocked
   */
  public Optional<Lease<B>> tryLease(SoftwareQueue<?> queue, long bytes, Duration timeout)
      throws InterruptedException {
    Optional<Lease<B>> lease = Optional.of(new Lease<>(this, queue));
    return filled(lease, acquireBy(queue, bytes, Deadline.after(timeout)));
  }

  /**
   * Gives a buffer back, for use after all that has been added to a queue so far. That holds also
   * if the queue has failed, or is cancelled or closed. Never blocks.
   *
   * @param queue the one queue whose work uses the buffer
   * @param buffer one that has been acquired
   * @throws IllegalArgumentException if it is not this pool's
   * @throws IllegalStateException if it has been released already
   */
  public void release(SoftwareQueue<?> queue, B buffer) {
    release(buffer, Release.against(List.of(controlOf(queue))));
  }

  /**
   * Like {@link #release(SoftwareQueue, Object)}, for a buffer that several queues use. Name them
   * all, even if one waits for the others, since a cancel may drop that wait.
   *
   * @param queues at least one
   * @param buffer one that has been acquired
   */
  public void release(Collection<? extends SoftwareQueue<?>> queues, B buffer) {
    if (requireNonNull(queues, "queues is null").isEmpty()) {
      throw new IllegalArgumentException("a release has no queue: name each that uses the buffer");
    }
    release(
        buffer, Release.against(queues.stream().map(BufferPool::controlOf).distinct().toList()));
  }

  /**
   * Frees each buffer whose release has settled.
   *
   * @return the bytes that it has freed
   */
  public long trim() {
    return trimTo(0);
  }

  /**
   * Frees buffers whose release has settled, the largest first, until the pool has no more than a
   * given size or no more such buffers.
   *
   * @param bytes what it may keep, with the buffers that are in use
   * @return the bytes that it has freed
   * @throws IllegalArgumentException if the size is negative
   */
  public long trimTo(long bytes) {
    Bounds.require("the bytes to keep", bytes, 0, Long.MAX_VALUE);
    List<Pooled<B>> idle;
    synchronized (stock) {
      idle = stock.takeIdleDownTo(bytes);
    }
    return freeAll(idle);
  }

  /** {@return a snapshot of its sizes and totals} */
  public PoolStats stats() {
    synchronized (stock) {
      return stock.stats();
    }
  }

  /**
   * Refuses further acquires, blocked ones too, and frees each buffer whose release has settled. A
   * helper thread frees any other, once it has been released and that has settled. It waits for no
   * work.
   */
  @Override
  public void close() {
    List<Pooled<B>> released;
    synchronized (stock) {
      released = stock.close();
      line.wakeAll();
    }
    released.forEach(this::freeOnceSettled);
  }

  @Override
  public String toString() {
    return "BufferPool[limit %d bytes]".formatted(limit);
  }

  /** It allocates nothing, so that a full heap cannot lose the buffer here. */
  private Optional<Lease<B>> filled(Optional<Lease<B>> lease, @Nullable B buffer) {
    if (buffer == null) {
      return Optional.empty();
    }
    lease.orElseThrow().holding(buffer);
    return lease;
  }

  private void release(B buffer, Release release) {
    requireNonNull(buffer, "buffer is null");
    Pooled<B> unwanted;
    synchronized (stock) {
      unwanted = stock.release(buffer, release);
      line.wakeFirsts();
    }
    if (unwanted != null) {
      freeOnceSettled(unwanted);
    }
  }

  private @Nullable B acquireOrCancel(SoftwareQueue<?> queue, long bytes, Deadline deadline) {
    try {
      return acquireBy(queue, bytes, deadline);
    } catch (InterruptedException interrupt) {
      throw BlockingRules.cancelledBy(interrupt, this + " had no buffer: none was acquired");
    }
  }

  private @Nullable B acquireBy(SoftwareQueue<?> queue, long bytes, Deadline deadline)
      throws InterruptedException {
    QueueParts<?> parts = partsOf(queue);
    long size = sizeClassOf(bytes);
    QueueState<?> state = parts.control().state;
    Epoch epoch = state.latestEpoch();
    Object stream = state.isInOrder() ? epoch : null;
    boolean mayBlock = !deadline.isImmediate() && !Role.isService();
    BlockedAcquires.Place place = null;
    try {
      while (true) {
        requireTakesWork(state, epoch);
        Stock.Offer<B> offer = take(size, stream, place, mayBlock);
        if (offer instanceof Stock.ToFree<B> unwanted) {
          freeAll(unwanted.buffers());
        } else if (offer instanceof Stock.Reused<B> reused) {
          return tryOrderAfter(reused.pooled(), parts, stream, deadline)
              ? reused.pooled().buffer
              : null;
        } else if (offer instanceof Stock.Room) {
          return allocateNew(size);
        } else if (deadline.hasPassed()) {
          return null;
        } else if (place == null) {
          place = joinLine(queue, size);
        } else if (offer instanceof Stock.HeldBack<B> held) {
          place.await(deadline.atMost(held.nanos()));
        } else {
          BlockingRules.requireAhead(state.tailPoint(), WAITING, "use tryAcquire");
          place.await(deadline);
        }
      }
    } finally {
      if (place != null) {
        place.endOfQueue.cancel(false);
        synchronized (stock) {
          line.leave(place);
        }
      }
    }
  }

  /**
   * A thread that has a buffer, or room for one, may block again, and must not hold the line up.
   */
  private Stock.@Nullable Offer<B> take(
      long size, @Nullable Object stream, BlockedAcquires.@Nullable Place place, boolean mayBlock) {
    synchronized (stock) {
      stock.requireOpen();
      long heldBack = mayBlock ? line.nanosToHoldBack(place, stock) : 0;
      if (heldBack > 0) {
        return new Stock.HeldBack<>(heldBack);
      }
      Stock.Offer<B> offer = stock.take(size, stream);
      if (place != null && offer != null && !(offer instanceof Stock.ToFree)) {
        line.leave(place);
      }
      return offer;
    }
  }

  private BlockedAcquires.Place joinLine(SoftwareQueue<?> queue, long size) {
    BlockingRules.requireAllowed(WAITING, "use tryAcquire");
    CompletableFuture<?> endOfQueue = queue.completion();
    synchronized (stock) {
      return line.join(size, endOfQueue, stock);
    }
  }

  /** A failure during the call ends it, even if the queue has been reset since. */
  private static void requireTakesWork(QueueState<?> queue, Epoch epoch) {
    RuntimeException refusal = queue.refusalIfClosed();
    refusal = refusal != null ? refusal : queue.collectFailureOf(epoch);
    if (refusal != null) {
      throw refusal;
    }
  }

  /** Returns false, and puts the buffer back, if the queue has no room for a wait that it needs. */
  private <C> boolean tryOrderAfter(
      Pooled<B> pooled, QueueParts<C> parts, @Nullable Object stream, Deadline deadline)
      throws InterruptedException {
    Release last = pooled.lastRelease;
    pooled.acquiredFor = parts.control().identity();
    if (last == null || last.stream() == stream) {
      return true;
    }
    boolean isOrdered = false;
    try {
      Entry<C> wait =
          Entry.ofDirective(new Wait(last.uses().settled(), /* outlastsACancel= */ true));
      isOrdered =
          (deadline.isImmediate()
                  ? parts.producer().offer(wait)
                  : parts.producer().addBy(wait, deadline))
              != null;
      return isOrdered;
    } finally {
      if (!isOrdered) {
        release(pooled.buffer, last);
      }
    }
  }

  /** The device may be short of memory that the pool is keeping idle. */
  private B allocateNew(long size) {
    boolean isAdded = false;
    try {
      B buffer;
      try {
        buffer = allocate.apply(size);
      } catch (RuntimeException | OutOfMemoryError refusal) {
        if (trim() == 0) {
          throw refusal;
        }
        buffer = allocate.apply(size);
      }
      synchronized (stock) {
        stock.addNew(requireNonNull(buffer, "the pool's allocate function returned null"), size);
      }
      isAdded = true;
      return buffer;
    } finally {
      if (!isAdded) {
        giveBackRoom(size);
      }
    }
  }

  private void freeOnceSettled(Pooled<B> pooled) {
    Release last = pooled.lastRelease;
    if (last == null || last.uses().isOver()) {
      freeAll(List.of(pooled));
    } else {
      Event settled = (Event) ApiAccess.get().eventAt(last.uses().settled());
      FutureCompleter.runAfter(settled.toCompletableFuture(), () -> freeAll(List.of(pooled)));
    }
  }

  /** A buffer counts against the limit until it has been freed. */
  private long freeAll(List<Pooled<B>> buffers) {
    long bytes = 0;
    for (Pooled<B> pooled : buffers) {
      try {
        free.accept(pooled.buffer);
      } catch (RuntimeException | Error thrown) {
        Log.warn("%s could not free a buffer of %d bytes".formatted(this, pooled.size), thrown);
      }
      bytes += pooled.size;
    }
    giveBackRoom(bytes);
    return bytes;
  }

  private void giveBackRoom(long bytes) {
    synchronized (stock) {
      stock.onFreed(bytes);
      line.wakeFirsts();
    }
  }

  private static QueueControl<?> controlOf(SoftwareQueue<?> queue) {
    return partsOf(queue).control();
  }

  private static QueueParts<?> partsOf(SoftwareQueue<?> queue) {
    StackSpace.require();
    requireNonNull(queue, "queue is null");
    return ApiAccess.get().partsOf(queue);
  }
}
