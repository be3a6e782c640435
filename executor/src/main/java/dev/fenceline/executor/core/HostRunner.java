package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the queues of one hardware queue on its own thread, for a device that has {@link
 * Trait#RUNS_INLINE}. Nothing is committed to such a device ahead of time. The thread repeats three
 * steps:
 *
 * <ol>
 *   <li>With the token, it takes one {@link Slice} from the next ready queue.
 *   <li>Without the token, it runs that slice straight from the queue's ring.
 *   <li>With the token, it settles what has run. The queue then goes behind the others.
 * </ol>
 *
 * <p>If that queue has caught up and no other is ready, the thread <em>lingers</em> before it looks
 * again, and the queue stays watched. Each look takes cache lines that the producer must then wait
 * for, so the more commands the last look found, the later the next one comes. A queue that had
 * just one is likely to wait for each command, and the thread spins on its tail instead. A thread
 * that begins to wait, or another queue that arrives, ends the lingering.
 */
public final class HostRunner<C> extends Dispatcher<C> {
  private static final long SHORTEST_LINGER_NANOS = 2_000;
  private static final long LONGEST_LINGER_NANOS = 16_000;
  private static final long LINGER_NANOS_A_COMMAND = 125;

  /** At 8 ns a command, a producer fills half of its queue in this time for each slot. */
  private static final long LINGER_NANOS_A_SLOT = 4;

  /** The longest that the thread spins on the source of a deferred wait. */
  private static final long DEFERRAL_NANOS = 10_000;

  /** A longer pause is for another device thread, which may need this very core. */
  private static final Spin PAUSE = Spin.thenYield(2_000, Long.MAX_VALUE);

  private final Slice<C> slice;
  private final Parker parker;
  private final Worker.Job tidying;
  private final BooleanSupplier news = this::hasNews;

  /** The queue whose slice the device has. The token's holder's own, as are the next two. */
  private @Nullable SlicedQueue<C> running;

  /** A queue that has caught up and is still watched. The next step looks at it again. */
  private @Nullable SlicedQueue<C> caughtUp;

  private long slicesTaken;

  /**
   * Set by the device's thread if it finds the token taken as its slice ends. That publishes what
   * the commands did to the holder, which clears it.
   */
  private volatile boolean isSliceReturned;

  /** The same for a slice that goes on: how far it has run, or zero. */
  private final AtomicLong reportedProgress = new AtomicLong();

  /** Written by the device's thread. Other threads load it only for speed. */
  private volatile boolean idle = true;

  /** Written by a thread that the device has brought, and by whoever takes its place away. */
  private volatile @Nullable Thread borrowedThread;

  // The device's thread's own: how long to pause before the next step, and what to spin on.
  private long pauseNanos;
  private @Nullable SlicedQueue<C> followed;
  private long followedTail;
  private @Nullable Point awaited;

  /** Binds this to the device's thread, and to a worker that tidies. Neither has started yet. */
  public HostRunner(
      HardwareQueue<C> hardware,
      Worker own,
      Worker tidier,
      DispatchContext context,
      Parker parker) {
    super(hardware, own, context);
    this.parker = parker;
    this.slice = new Slice<>(this);
    this.tidying = tidier.newJob(new Tidying());
  }

  /** The loop of the device's thread. It returns when there is nothing to do. */
  @Override
  public long serve() {
    idle = false;
    while (!dispatching.isStopping() && step()) {
      requireSliceCompleted();
      if (pauseNanos > 0 && !takeWakeUp()) {
        parker.spinUntil(news, PAUSE, pauseNanos);
      }
    }
    Thread.interrupted(); // An idle policy that parks would spin on a flag left by a command.
    MemoryReserve.refill();
    idle = true;
    return NEVER;
  }

  /** For a thread that the device has brought: whether {@link #serveOnce} has anything to do. */
  public boolean isTurnDue() {
    return !isStopping() && (takeWakeUp() || !idle);
  }

  /** For such a thread, in place of {@link #serve}. It never lingers. */
  public void serveOnce() {
    idle = false;
    if (step()) {
      requireSliceCompleted();
    } else {
      MemoryReserve.refill();
      idle = true;
    }
  }

  /** Notes the thread that the device has brought, or that there is none any more. */
  public void setBorrowedThread(@Nullable Thread thread) {
    if (borrowedThread != thread) {
      borrowedThread = thread;
    }
  }

  public boolean isStopping() {
    return dispatching.isStopping();
  }

  /**
   * Gives the next ready queue a turn, and offers its slice if it has one. Returns false if there
   * is nothing to do until the thread is woken. A test may play the device's thread with this.
   */
  public boolean step() {
    pauseNanos = 0;
    awaited = null;
    if (!token.takeOrMark()) {
      return false;
    }
    long takenBefore = slicesTaken;
    boolean more = false;
    boolean hasSlice = false;
    try {
      more = giveTurn();
      hasSlice = slicesTaken != takenBefore;
      if (followed != running) {
        follow(null);
      }
    } catch (Throwable bug) {
      context.host().lost(bug);
    } finally {
      release(false);
    }
    if (hasSlice) {
      device.offer(slice);
    }
    return more;
  }

  /** For the device's thread: whether it has been woken. It must then take another step. */
  public boolean takeWakeUp() {
    return dispatching.takeWakeUp();
  }

  /** For the device's thread: how long it would now pause, unless there is news. */
  public long pauseNanos() {
    return pauseNanos;
  }

  /** For the device's thread: whether to cut its pause short. */
  public boolean hasNews() {
    return (followed != null && followed.ring.tail != followedTail)
        || (awaited != null && awaited.isSettled())
        || dispatching.isWoken();
  }

  @Override
  public void detach(Parker unused) {
    device.detach();
    tidyForTheLastTime(parker);
  }

  @Override
  ScheduledQueue<C> schedule(QueueControl<C> control) {
    return new SlicedQueue<>(control, this);
  }

  @Override
  void dispatchSoon(ScheduledQueue<C> queue) {
    dispatching.wake();
  }

  @Override
  boolean hasBorrowedCurrentThread() {
    return borrowedThread == Thread.currentThread();
  }

  @Override
  boolean isDeviceThreadIdle() {
    return idle;
  }

  @Override
  boolean tryLeaveToAWorker() {
    return tidying.wake();
  }

  @Override
  boolean takeInPosts() {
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
    slice.sequence = ++slicesTaken;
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
  private boolean giveTurn() {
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
      awaited = ((Wait) queue.state.directives.first()).source();
      pauseNanos = DEFERRAL_NANOS;
    } else if (queue != null && queue.high && queue.isEnlisted && running == null) {
      scheduler.quota.makeNormalDue(); // A stream of waits that are met must not starve the others.
    }
    scheduler.releaseUnblocked();
    publishUrgency();
    return running != null || scheduler.hasReadyQueue();
  }

  private void requireSliceCompleted() {
    if (!slice.isCompleted() && !device.isDetached()) {
      device.lose(
          new IllegalStateException(
              "the device declares RUNS_INLINE, and its offer() returned before completed()"));
    }
  }

  private void settleSlice() {
    SlicedQueue<C> queue = requireNonNull(running);
    running = null;
    queue.onReturned(slice);
    slice.clear();
    scheduler.takeInPosts(); // The queues that came during the slice go ahead of this one.
    scheduler.delist(queue);
    if (scheduler.hasReadyQueue() || !queue.isCaughtUp()) {
      scheduler.visit(queue, false);
      scheduler.releaseUnblocked();
    } else {
      queue.hasHadATurn = false; // Its next commands will come with no arrival.
      caughtUp = queue;
    }
  }

  private void planLinger() {
    SlicedQueue<C> queue = caughtUp;
    follow(queue != null && queue.lastFetched() == 1 && borrowedThread == null ? queue : null);
    if (queue != null) {
      followedTail = queue.position;
      long wanted =
          Math.min(
              queue.lastFetched() * LINGER_NANOS_A_COMMAND,
              queue.state.capacity * LINGER_NANOS_A_SLOT);
      pauseNanos = Math.max(SHORTEST_LINGER_NANOS, Math.min(LONGEST_LINGER_NANOS, wanted));
    }
  }

  private void follow(@Nullable SlicedQueue<C> queue) {
    if (followed == queue) {
      return;
    }
    if (followed != null) {
      followed.ring.followed = false;
    }
    if (queue != null) {
      queue.ring.followed = true;
    }
    followed = queue;
  }

  /** A slice of one command cannot pause, and is not told. */
  private void publishUrgency() {
    if (running != null && slice.mayPause()) {
      arrivals.publishUrgency(scheduler.hasUrgentQueue());
    }
  }

  /**
   * The device's thread may be in a command that never ends, so a worker tidies what is left over.
   */
  private final class Tidying implements Duty {
    @Override
    public long serve() {
      if (!token.takeOrMark()) {
        return NEVER;
      }
      boolean more = false;
      try {
        more = tidyOnce();
      } finally {
        release(more);
      }
      return NEVER;
    }

    @Override
    public void detach(Parker unused) {
      tidyForTheLastTime(parker);
    }
  }
}
