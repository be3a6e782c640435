package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.Token;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The software queues of one hardware queue, and the rule for who may work on them. A queue that
 * moves between hardware queues has a dispatcher to itself.
 *
 * <p>A token guards the {@link Scheduler} and its queues, which are therefore plain single-threaded
 * code. Other threads reach them only by posting to a lock-free list. The token's holder does one
 * of two jobs:
 *
 * <ul>
 *   <li><b>Tidying</b> settles finished ranges, passes waits that are met, and drops what is
 *       skipped. It never calls the device, so any thread may do it, and does so straight after
 *       posting. That is why an event completes even if the device's next command never ends.
 *   <li><b>Dispatching</b> also chooses commands for the device. A {@link SliceRunner} takes one
 *       slice, which a host thread runs. A {@link DriverFeeder} offers batches to a device that
 *       takes work ahead.
 * </ul>
 *
 * <p>A thread that finds the token taken marks it and leaves. The holder then tidies once more, and
 * makes sure that somebody comes to dispatch. Only an ending worker waits for the token, and a
 * caller that steps the device.
 */
public abstract class Dispatcher<C> {
  static final long NEVER = HardwareQueue.NEVER;

  /** After this many rounds a passing thread leaves the rest to the worker. */
  private static final int TIDY_ROUNDS = 2;

  /**
   * For each thread, the dispatcher that it is tidying for an alert, and then those that it has
   * alerted since.
   */
  private static final ThreadLocal<@Nullable ArrayDeque<Dispatcher<?>>> TO_TIDY =
      new ThreadLocal<>();

  /** Raised by a thread that opens a queue here, and lowered by the one that removes it. */
  private final AtomicInteger openQueues = new AtomicInteger();

  /** The same for the {@link ChildQueue}s whose parent is here too. They count as that parent. */
  private final AtomicInteger openChildren = new AtomicInteger();

  /**
   * Used under the lock for opening. Each hardware queue has its own, so arrays stay on one core.
   */
  public final SlotAllocator slotAllocator = new SlotAllocator();

  final DispatchContext context;
  final Arrivals<C> arrivals;
  final Scheduler<C> scheduler;
  final Token token = new Token();

  /** Whether the device computes on the host's cores, one of which a spinning caller would take. */
  final boolean sharesHostCores;

  /** Wakes the thread that offers batches. */
  final Wakeable dispatching;

  Dispatcher(Wakeable dispatching, DispatchContext context) {
    Set<Trait> traits = context.traits();
    this.context = context;
    this.sharesHostCores = traits.contains(Trait.SHARES_HOST_CORES);
    this.dispatching = dispatching;
    this.arrivals =
        new Arrivals<>(new PostsInProgress(traits.contains(Trait.STEPPED)), dispatching);
    this.scheduler = new Scheduler<>(arrivals, traits.contains(Trait.IN_ORDER));
  }

  public final int openQueues() {
    return openQueues.get();
  }

  /** One thread at a time, before it publishes the queue. */
  public final void onQueueOpened(boolean isBesideItsParent) {
    (isBesideItsParent ? openChildren : openQueues).incrementAndGet();
    arrivals.makeRoomFor(openQueues.get() + openChildren.get());
  }

  /** Any thread, once a queue has finished or been collected, and so cannot be announced again. */
  public void onQueueRemoved(boolean isBesideItsParent) {
    (isBesideItsParent ? openChildren : openQueues).decrementAndGet();
  }

  /** Any thread: see {@link dev.fenceline.device.Host#wake}. */
  public void wake() {
    dispatching.wake();
  }

  /** Any thread, before it reports a loss: what the device has just completed must not fail. */
  public void beforeLoss() {}

  /** Call this once the device has closed: what it still held is over. */
  public void onDeviceClosed() {}

  /** Null unless there is a watchdog: the batches of the hardware queue that is fed next. */
  abstract @Nullable PendingBatches pendingBatches();

  /** Any thread: the same for each hardware queue that it may feed. */
  List<PendingBatches> allPendingBatches() {
    PendingBatches own = pendingBatches();
    return own == null ? List.of() : List.of(own);
  }

  /** The token's holder only, once a queue has changed its priority. */
  void onPriorityChanged(ScheduledQueue<C> queue) {}

  /** The token's holder only, once a visit has left a queue with nothing to do. */
  void onIdle(ScheduledQueue<C> queue) {
    scheduler.retainIfFailed(queue);
  }

  /** Makes the state that this keeps for a new queue. */
  abstract ScheduledQueue<C> schedule(QueueControl<C> control);

  /** For a caller that is about to block: gets its queue's commands moving by the shortest way. */
  abstract void dispatchSoon(ScheduledQueue<C> queue);

  /** Whether the device has brought this thread, so that nothing runs here while it waits. */
  boolean hasBorrowedCurrentThread() {
    return false;
  }

  /** Any thread: whether the device's thread is idle, and so may be asleep. */
  boolean isDeviceThreadIdle() {
    return false;
  }

  /** Any thread: whether the device's thread has been woken, and has not yet begun to work. */
  boolean isDeviceThreadWaking() {
    return false;
  }

  /**
   * The token's holder only: takes in all that is posted. Returns whether a dispatch could do more.
   */
  abstract boolean takeInPosts();

  /** Asks a worker to tidy. Returns false if none can be relied on to do that soon. */
  abstract boolean tryLeaveToAWorker();

  /** Any thread, after it has posted something that can settle slots. */
  final void tidy() {
    for (int round = 1; token.takeOrMark(); round++) {
      boolean more;
      boolean isMarked;
      try {
        more = tidyOnce() || round > 1; // Whoever marked the token may have come to dispatch.
      } finally {
        isMarked = token.release();
      }
      if (!isMarked) {
        if (more) {
          dispatching.wake();
        }
        return;
      }
      if (round >= TIDY_ROUNDS && tryLeaveToAWorker()) {
        return;
      }
    }
  }

  /**
   * Like {@link #tidy}. Settling one queue can release another on another dispatcher, and so on
   * without limit. So a thread that is inside this call only lists the dispatcher, and comes to it
   * on its way out.
   */
  final void tidyWithoutRecursing() {
    ArrayDeque<Dispatcher<?>> listed;
    try {
      listed = listForThisThread();
    } catch (OutOfMemoryError full) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
      tidy(); // What was posted must not wait for memory.
      return;
    }
    if (listed.size() > 1) {
      return;
    }
    try {
      while (!listed.isEmpty()) {
        listed.getFirst().tidy();
        listed.removeFirst();
      }
    } finally {
      listed.clear();
    }
  }

  private ArrayDeque<Dispatcher<?>> listForThisThread() {
    ArrayDeque<Dispatcher<?>> listed = TO_TIDY.get();
    if (listed == null) {
      listed = new ArrayDeque<>();
      TO_TIDY.set(listed);
    }
    listed.addLast(this);
    return listed;
  }

  /** Like {@link #takeInPosts}, but an error loses the device. */
  final boolean tidyOnce() {
    try {
      return takeInPosts();
    } catch (Throwable bug) {
      context.host().lost(bug);
      return false;
    }
  }

  /** Releases the token, and sees to whatever a thread that marked it came for. */
  final void release(boolean wantsDispatch) {
    boolean marked = token.release();
    if (marked) {
      tidy();
    }
    if (marked || wantsDispatch) {
      dispatching.wake();
    }
  }

  final void awaitToken(Parker parker) {
    while (!token.takeOrMark()) {
      Awaiter.pause(parker, token);
    }
  }

  /** For a worker that ends: tidies whatever was left to it. */
  final void tidyForTheLastTime(Parker parker) {
    awaitToken(parker);
    release(false);
    tidy();
  }
}
