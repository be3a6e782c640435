package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.Entry;
import dev.fenceline.executor.core.Epoch;
import dev.fenceline.executor.core.Producer;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.ApiAccess.QueueParts;
import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MemoryReserve;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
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
    return acquireOrCancel(queue, bytes, Deadline.NEVER, Function.identity()).orElseThrow();
  }

  /**
   * Like {@link #acquire}, but returns nothing where that would block.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return the buffer, if there was one
   */
  public Optional<B> tryAcquire(SoftwareQueue<?> queue, long bytes) {
    return acquireOrCancel(queue, bytes, AT_ONCE, Function.identity());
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
    return acquireBy(queue, bytes, Deadline.after(timeout), Function.identity());
  }

  /**
   * Like {@link #acquire}, for a {@code try} block or a scope to own.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return what releases the buffer against that queue, as it is closed
   */
  public Lease<B> lease(SoftwareQueue<?> queue, long bytes) {
    return acquireOrCancel(queue, bytes, Deadline.NEVER, leaseFor(queue)).orElseThrow();
  }

  /**
   * Like {@link #lease}, but returns nothing where that would block.
   *
   * @param queue whose work will use the buffer
   * @param bytes from 1 to the limit
   * @return the lease, if there was a buffer
   */
  public Optional<Lease<B>> tryLease(SoftwareQueue<?> queue, long bytes) {
    return acquireOrCancel(queue, bytes, AT_ONCE, leaseFor(queue));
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
    return acquireBy(queue, bytes, Deadline.after(timeout), leaseFor(queue));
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
    release(buffer, releaseAgainst(queue));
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
    IntrusiveList<Pooled<B>> idle;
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
    synchronized (stock) {
      line.wakeFirsts(); // Each finds the pool closed, and wakes the next as it leaves.
      stock.close();
    }
    for (Pooled<B> next = takeUnwanted(); next != null; next = takeUnwanted()) {
      freeUnwanted(next);
    }
  }

  @Override
  public String toString() {
    return "BufferPool[limit %d bytes]".formatted(limit);
  }

  /** A caller seldom repeats a release, so this draws on the reserve if the heap is full. */
  static Release releaseAgainst(SoftwareQueue<?> queue) {
    try {
      return Release.against(List.of(controlOf(queue)));
    } catch (OutOfMemoryError full) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
      return Release.against(List.of(controlOf(queue)));
    }
  }

  void release(B buffer, Release release) {
    requireNonNull(buffer, "buffer is null");
    Pooled<B> unwanted;
    synchronized (stock) {
      unwanted = stock.release(buffer, release);
      line.wakeFirsts();
    }
    freeUnwanted(unwanted);
  }

  private Function<B, Lease<B>> leaseFor(SoftwareQueue<?> queue) {
    return buffer -> new Lease<>(this, queue, buffer);
  }

  private <R> Optional<R> acquireOrCancel(
      SoftwareQueue<?> queue, long bytes, Deadline deadline, Function<B, R> wrap) {
    try {
      return acquireBy(queue, bytes, deadline, wrap);
    } catch (InterruptedException interrupt) {
      throw BlockingRules.cancelledBy(interrupt, this + " had no buffer: none was acquired");
    }
  }

  /** It makes the caller's result too, so that a full heap cannot lose the buffer on the way. */
  private <R> Optional<R> acquireBy(
      SoftwareQueue<?> queue, long bytes, Deadline deadline, Function<B, R> wrap)
      throws InterruptedException {
    QueueParts<?> parts = partsOf(queue);
    long size = sizeClassOf(bytes);
    QueueState<?> state = parts.control().state;
    Epoch epoch = state.latestEpoch();
    Object stream = state.isInOrder() ? epoch : null;
    boolean mayBlock = !deadline.isImmediate() && !Role.isService();
    BlockedAcquires.Place place = null;
    Pooled<B> pooled = null;
    Optional<R> result = Optional.empty();
    try {
      try {
        while (pooled == null) {
          requireTakesWork(state, epoch);
          Stock.Offer<B> offer = take(size, stream, place, mayBlock);
          if (offer instanceof Stock.ToFree<B> unwanted) {
            freeAll(unwanted.buffers());
          } else if (offer instanceof Pooled<B> reused) {
            pooled = reused;
          } else if (offer instanceof Stock.Room) {
            pooled = allocateNew(size);
          } else if (deadline.hasPassed()) {
            return result;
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
        leaveLine(place);
      }
      if (tryOrderAfter(pooled, parts, stream, deadline)) {
        result = Optional.of(wrap.apply(pooled.buffer));
      }
      return result;
    } finally {
      if (pooled != null && result.isEmpty()) {
        putBack(pooled);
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

  private void leaveLine(BlockedAcquires.@Nullable Place place) {
    if (place != null) {
      synchronized (stock) {
        line.leave(place);
      }
      place.endOfQueue.cancel(false);
    }
  }

  /** A failure during the call ends it, even if the queue has been reset since. */
  private static void requireTakesWork(QueueState<?> queue, Epoch epoch) {
    RuntimeException refusal = queue.refusalIfClosed();
    if (refusal != null) {
      throw refusal;
    }
    Failure failure = epoch.failure();
    if (failure != null) {
      throw queue.collect(failure);
    }
  }

  /** Returns false if the queue has no room for a wait that it needs. */
  private <C> boolean tryOrderAfter(
      Pooled<B> pooled, QueueParts<C> parts, @Nullable Object stream, Deadline deadline)
      throws InterruptedException {
    Release last = pooled.lastRelease;
    pooled.acquiredFor = parts.control().identity();
    if (last == null || last.stream() == stream) {
      return true;
    }
    Entry<C> wait = Entry.ofDirective(new Wait(last.uses().settled(), /* outlastsACancel= */ true));
    Producer<C> producer = parts.producer();
    return (deadline.isImmediate() ? producer.offer(wait) : producer.addBy(wait, deadline)) != null;
  }

  private void putBack(Pooled<B> pooled) {
    Pooled<B> unwanted;
    synchronized (stock) {
      unwanted = stock.putBack(pooled);
      line.wakeFirsts();
    }
    freeUnwanted(unwanted);
  }

  private Pooled<B> allocateNew(long size) {
    B buffer = null;
    Pooled<B> pooled = null;
    try {
      buffer = requireNonNull(callAllocate(size), "the pool's allocate function returned null");
      synchronized (stock) {
        pooled = stock.addNew(buffer, size);
      }
      return pooled;
    } catch (OutOfMemoryError full) {
      if (buffer != null) {
        callFree(buffer, size);
      }
      throw full;
    } finally {
      if (pooled == null) {
        giveBackRoom(size);
      }
    }
  }

  /** The device may be short of memory that the pool is keeping idle. */
  private B callAllocate(long size) {
    try {
      return allocate.apply(size);
    } catch (RuntimeException | OutOfMemoryError refusal) {
      if (trim() == 0) {
        throw refusal;
      }
      return allocate.apply(size);
    }
  }

  private @Nullable Pooled<B> takeUnwanted() {
    synchronized (stock) {
      return stock.takeUnwanted();
    }
  }

  /** Frees a buffer of a closed pool, if there is one, once its release has settled. */
  private void freeUnwanted(@Nullable Pooled<B> pooled) {
    if (pooled == null) {
      return;
    }
    try {
      Release last = pooled.lastRelease;
      if (last == null || last.uses().isOver()) {
        free(pooled);
      } else {
        Event settled = (Event) ApiAccess.get().eventAt(last.uses().settled());
        FutureCompleter.runAfter(settled.toCompletableFuture(), () -> free(pooled));
      }
    } catch (OutOfMemoryError full) {
      synchronized (stock) {
        stock.putBackUnfreed(pooled);
      }
      throw full;
    }
  }

  private long freeAll(IntrusiveList<Pooled<B>> buffers) {
    long bytes = 0;
    for (Pooled<B> pooled = buffers.poll(); pooled != null; pooled = buffers.poll()) {
      free(pooled);
      bytes += pooled.size;
    }
    return bytes;
  }

  /** A buffer counts against the limit until it has been freed. */
  private void free(Pooled<B> pooled) {
    callFree(pooled.buffer, pooled.size);
    giveBackRoom(pooled.size);
  }

  /** Never throws. */
  private void callFree(B buffer, long size) {
    try {
      free.accept(buffer);
    } catch (RuntimeException | Error thrown) {
      try {
        Log.warn("%s could not free a buffer of %d bytes".formatted(this, size), thrown);
      } catch (OutOfMemoryError full) {
        // The caller's other buffers matter more than this warning.
      }
    }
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
