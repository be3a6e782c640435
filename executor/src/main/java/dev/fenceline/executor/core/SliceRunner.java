package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.event.Point;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A dispatcher for a device that has {@link Trait#RUNS_INLINE}. Nothing is committed to such a
 * device ahead of time. A thread of the device repeats three steps:
 *
 * <ol>
 *   <li>With the token, it takes one {@link Slice} from the next ready queue.
 *   <li>Without the token, it runs that slice straight from the queue's ring.
 *   <li>With the token, it settles what has run. The queue then goes behind the others.
 * </ol>
 *
 * <p>If that queue has caught up and no other is ready, the thread <em>lingers</em> before it looks
 * again, and the queue stays watched. Each look takes cache lines that the producer must then wait
 * for, so the more commands the last look found, the later the next one comes.
 */
abstract class SliceRunner<C> extends Dispatcher<C> {
  private static final long SHORTEST_LINGER_NANOS = 2_000;
  private static final long LONGEST_LINGER_NANOS = 16_000;
  private static final long LINGER_NANOS_A_COMMAND = 125;

  /** At 8 ns a command, a producer fills half of its queue in this time for each slot. */
  private static final long LINGER_NANOS_A_SLOT = 4;

  final Slice<C> slice = new Slice<>(this);

  /** The queue whose slice the device has. The token's holder's own, as are the next two. */
  @Nullable SlicedQueue<C> running;

  /** A queue that has caught up and is still watched. The next step looks at it again. */
  @Nullable SlicedQueue<C> caughtUp;

  long slicesTaken;

  /**
   * Set by the device's thread if it finds the token taken as its slice ends. That publishes what
   * the commands did to the holder, which clears it.
   */
  private volatile boolean isSliceReturned;

  /** The same for a slice that goes on: how far it has run, or zero. */
  private final AtomicLong reportedProgress = new AtomicLong();

  SliceRunner(Wakeable dispatching, DispatchContext context) {
    super(dispatching, context);
  }

  /** How long to linger after a look that found so many commands. */
  static long lingerNanos(int commands, int capacity) {
    long wanted = Math.min(commands * LINGER_NANOS_A_COMMAND, capacity * LINGER_NANOS_A_SLOT);
    return Math.max(SHORTEST_LINGER_NANOS, Math.min(LONGEST_LINGER_NANOS, wanted));
  }

  /** For the device's thread, with the token, once it has settled its slice. */
  abstract void planLinger();

  /** For the device's thread, with the token: see {@link SlicedQueue#routeWait}. */
  void onDeferred(Point source) {}

  /** The token's holder only: tells what the thread is running whether it should make way. */
  void publishUrgency() {}

  /** The token's holder only, while the device has the slice. */
  abstract boolean isDeviceClosed();

  @Override
  ScheduledQueue<C> schedule(QueueControl<C> control) {
    return new SlicedQueue<>(control, this);
  }

  @Override
  final void dispatchSoon(ScheduledQueue<C> queue) {
    dispatching.wake();
  }

  @Override
  final boolean takeInPosts() {
    if (reportedProgress.get() != 0) {
      long end = reportedProgress.getAndSet(0);
      if (running != null) {
        running.onProgress(end);
      }
    }
    if (isSliceReturned) {
      isSliceReturned = false;
      settleSlice();
    }
    scheduler.takeInPosts();
    publishUrgency();
    return running == null && (caughtUp != null || scheduler.hasReadyQueue());
  }

  /** The token's holder only: the queue's slice if the device has that, and otherwise null. */
  @Nullable Slice<C> sliceOf(SlicedQueue<C> queue) {
    return running == queue ? slice : null;
  }

  /** The token's holder only, once the device has closed without completing the slice. */
  void dropSlice() {
    running = null;
    slice.clear();
  }

  /** For a queue in its turn, which then fills the slice. */
  Slice<C> takeSliceFor(SlicedQueue<C> queue) {
    running = queue;
    slicesTaken++;
    return slice;
  }

  /** For the device's thread, between two commands: settles the slice up to a position. */
  void onSliceProgress(long end) {
    if (!token.takeOrMark()) {
      reportedProgress.set(end);
      tidy();
      return;
    }
    try {
      requireNonNull(running).onProgress(end);
    } catch (Throwable bug) {
      context.host().lost(bug);
    } finally {
      release(false);
    }
  }

  /** For the device's thread. A step always follows, so this need not ask for one. */
  void onSliceCompleted() {
    if (!token.takeOrMark()) {
      isSliceReturned = true;
      tidy();
      return;
    }
    try {
      settleSlice();
      planLinger();
    } catch (Throwable bug) {
      context.host().lost(bug);
    } finally {
      release(false);
    }
  }

  /** Returns whether another step should follow. */
  final boolean giveTurn() {
    if (!takeInPosts()) {
      return false;
    }
    ScheduledQueue<C> queue = caughtUp;
    caughtUp = null;
    if (scheduler.hasReadyQueue()) {
      if (queue != null) {
        scheduler.visit(queue, false);
      }
      queue = scheduler.pollReady();
    }
    if (queue != null && scheduler.visit(queue, true) == StopReason.DEFERRED) {
      onDeferred(((Wait) queue.state.directives.first()).source());
    } else if (queue != null && queue.high && queue.isEnlisted && running == null) {
      scheduler.quota.makeNormalDue(); // A stream of waits that are met must not starve the others.
    }
    scheduler.releaseUnblocked();
    publishUrgency();
    return running != null || scheduler.hasReadyQueue();
  }

  private void settleSlice() {
    SlicedQueue<C> queue = requireNonNull(running);
    running = null;
    queue.onReturned(slice);
    slice.clear();
    scheduler.takeInPosts();
    scheduler.delist(queue);
    if (scheduler.hasReadyQueue() || !queue.isCaughtUp()) {
      scheduler.visit(queue, false); // It goes behind the queues that came during the slice.
    } else {
      queue.hasHadATurn = false; // Its next commands will come with no arrival.
      caughtUp = queue;
    }
  }
}
