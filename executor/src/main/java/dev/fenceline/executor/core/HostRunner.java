package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the queues of one hardware queue on its own thread. Between their slices, that thread also
 * gives turns to the {@link SharedJobs}, once the executor has any.
 *
 * <p>A queue whose last look found just one command is likely to wait for each. So the thread
 * lingers by spinning on its tail. A thread that begins to wait, or another queue that arrives,
 * ends the lingering.
 */
public final class HostRunner<C> extends SliceRunner<C> implements Duty {
  /** The longest that the thread spins on the source of a deferred wait. */
  private static final long DEFERRAL_NANOS = 10_000;

  /** A longer pause is for another device thread, which may need this very core. */
  private static final Spin PAUSE = Spin.thenYield(2_000, Long.MAX_VALUE);

  final Port<C> device;
  final Parker parker;

  private final @Nullable PendingBatches pendingBatches;
  private final Worker.Job job;
  private final Worker.Job tidying;
  private final BooleanSupplier news = this::hasNews;

  /** Set once, by the thread that makes the shared jobs, which then wakes this one. */
  volatile @Nullable HostThread<C> hostThread;

  /**
   * Written by a thread that opens an exclusive queue here. True while that queue is unfinished.
   */
  private volatile @Nullable BooleanSupplier hasExclusiveQueue;

  /** Whether the thread's last step went to a shared job. The token's holder's own. */
  private boolean isRunningAJob;

  /** Written by the device's thread. Other threads load it only for speed. */
  private volatile boolean idle = true;

  /** Written by a thread that the device has brought, and by whoever takes its place away. */
  private volatile @Nullable Thread borrowedThread;

  // The device's thread's own: how long to pause before the next step, and what to spin on.
  private long pauseNanos;
  private @Nullable SlicedQueue<C> followed;
  private long followedTail;
  private @Nullable Point awaited;

  // The device's thread's own too: how many slices it has offered, and the last, until it is
  // checked.
  private long slicesOffered;
  private @Nullable Slice<C> borrowedSlice;

  /** Binds this to the device's thread, and to a worker that tidies. Neither has started yet. */
  public HostRunner(
      HardwareQueue<C> hardware,
      Worker own,
      Worker tidier,
      DispatchContext context,
      Parker parker) {
    this(hardware, own.newJob(), tidier, context, parker);
  }

  private HostRunner(
      HardwareQueue<C> hardware,
      Worker.Job job,
      Worker tidier,
      DispatchContext context,
      Parker parker) {
    super(job, context);
    job.assign(this);
    this.job = job;
    this.device = new Port<>(hardware, context.host());
    this.pendingBatches = context.newPendingBatches();
    this.parker = parker;
    this.slice.runOn(this);
    this.tidying = tidier.newJob(new Tidying());
  }

  /** The loop of the device's thread. It returns when there is nothing to do. */
  @Override
  public long serve() {
    idle = false;
    while (!job.isStopping() && step()) {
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
    return !isStopping() && (takeWakeUp() || !idle || hasJobsWaiting());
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
    HostThread<C> thread = hostThread;
    if (thread != null) {
      thread.giveBackJob(); // The next turn may be long in coming.
    }
  }

  /** For a thread that stands in for such a one: repeats a duty cycle, and parks between. */
  public void serveInstead(LongSupplier dutyCycle) {
    job.runInstead(dutyCycle);
  }

  /** Any thread. Returns true if it got the token, and found a queue that is ready for a turn. */
  public boolean tidyAndFindWork() {
    if (!token.takeOrMark()) {
      return false;
    }
    try {
      return tidyOnce();
    } finally {
      release(true); // The device's thread may have marked the token before it came to this one.
    }
  }

  /** Any thread: whether a shared job is ready for a turn. */
  public boolean hasJobsWaiting() {
    HostThread<C> thread = hostThread;
    return thread != null && thread.hasJobsWaiting();
  }

  /** Keeps the shared jobs off this thread for as long as a condition holds. */
  public void reserveWhile(BooleanSupplier condition) {
    hasExclusiveQueue = condition;
  }

  /** Any thread. */
  public boolean isReserved() {
    BooleanSupplier condition = hasExclusiveQueue;
    return condition != null && condition.getAsBoolean();
  }

  /** Any thread. */
  public boolean hasBeenReserved() {
    return hasExclusiveQueue != null;
  }

  /** Notes the thread that the device has brought, or that there is none any more. */
  public void setBorrowedThread(@Nullable Thread thread) {
    if (borrowedThread != thread) {
      borrowedThread = thread;
    }
  }

  public boolean isBorrowed() {
    return borrowedThread != null;
  }

  public boolean isStopping() {
    return job.isStopping();
  }

  /**
   * Gives the next ready queue a turn, and offers its slice if it has one. Returns false if there
   * is nothing to do until the thread is woken. A test may play the device's thread with this.
   */
  public boolean step() {
    pauseNanos = 0;
    awaited = null;
    HostThread<C> thread = hostThread;
    if (thread != null) {
      thread.leaveIdle();
    }
    if (!token.takeOrMark()) {
      if (thread != null) {
        thread.giveBackJob();
        thread.passOnWakeUp();
      }
      return false;
    }
    long takenBefore = slicesTaken;
    SharedJob<C> chosen = null;
    boolean more = false;
    boolean hasSlice = false;
    try {
      chosen = thread == null ? null : chooseJob(thread);
      more = chosen != null || giveTurn();
      hasSlice = slicesTaken != takenBefore;
      if (followed != running) {
        follow(null);
      }
    } catch (Throwable bug) {
      context.host().lost(bug);
    } finally {
      release(false);
    }
    if (thread != null) {
      thread.passOnWakeUp();
    }
    if (hasSlice) {
      offer(slice);
    } else if (chosen != null) {
      requireNonNull(thread).run(chosen);
    }
    return more || (thread != null && !thread.tryGoIdle());
  }

  /** For the device's thread: whether it has been woken. It must then take another step. */
  public boolean takeWakeUp() {
    return job.takeWakeUp();
  }

  /** For the device's thread: how long it would now pause, unless there is news. */
  public long pauseNanos() {
    return pauseNanos;
  }

  /** For the device's thread: whether to cut its pause short. */
  public boolean hasNews() {
    return (followed != null && followed.ring.tail != followedTail)
        || (awaited != null && awaited.isSettled())
        || job.isWoken()
        || hasJobsWaiting();
  }

  @Override
  public void onDeviceClosed() {
    device.onDeviceClosed();
  }

  @Override
  public void attach() {
    device.attach();
  }

  @Override
  public void detach(Parker unused) {
    device.detach();
    tidyForTheLastTime(parker);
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
  boolean isDeviceThreadWaking() {
    return idle && job.isWoken();
  }

  @Override
  boolean isDeviceClosed() {
    return device.isDeviceClosed();
  }

  @Override
  @Nullable PendingBatches pendingBatches() {
    return pendingBatches;
  }

  @Override
  void onDeferred(Point source) {
    awaited = source;
    pauseNanos = DEFERRAL_NANOS;
  }

  /** For the device's thread, in the turn of a shared job. */
  void lingerFor(long nanos) {
    pauseNanos = nanos;
  }

  /** For the device's thread: runs a slice of its own, or of a moving queue. */
  void offer(Slice<C> taken) {
    taken.sequence = ++slicesOffered;
    if (taken != slice) {
      borrowedSlice = taken;
    }
    device.offer(taken);
  }

  /** Returns null if the turn belongs to this hardware queue's own queues. */
  private @Nullable SharedJob<C> chooseJob(HostThread<C> thread) {
    isRunningAJob = false;
    if (!thread.hasJobToChoose()) {
      return null;
    }
    takeInPosts();
    if (caughtUp != null) {
      scheduler.visit(caughtUp, false);
      caughtUp = null;
    }
    SharedJob<C> chosen = running == null ? thread.choose(scheduler) : null;
    isRunningAJob = chosen != null;
    publishUrgency();
    return chosen;
  }

  private void requireSliceCompleted() {
    Slice<C> last = borrowedSlice == null ? slice : borrowedSlice;
    if (last != slice) {
      borrowedSlice = null;
    }
    if (!last.isCompleted() && !device.isDetached()) {
      device.lose(
          new IllegalStateException(
              "the device declares RUNS_INLINE, and its offer() returned before completed()"));
    }
  }

  @Override
  void planLinger() {
    SlicedQueue<C> queue = caughtUp;
    follow(queue != null && queue.lastFetched() == 1 && borrowedThread == null ? queue : null);
    if (queue != null) {
      followedTail = queue.position;
      pauseNanos = lingerNanos(queue.lastFetched(), queue.state.capacity);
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
  @Override
  void publishUrgency() {
    if (running != null ? slice.mayPause() : isRunningAJob) {
      arrivals.publishUrgency(scheduler.hasUrgentQueue());
      if (hasJobsWaiting()) { // After the flag was cleared, which pairs with SharedJobs.add.
        arrivals.requestYield();
      }
    }
  }

  /**
   * The device's thread may be in a command that never ends, so a worker tidies what is left over.
   */
  private final class Tidying implements Duty {
    @Override
    public long serve() {
      boolean unused = tidyAndFindWork();
      return NEVER;
    }

    @Override
    public void detach(Parker unused) {
      tidyForTheLastTime(parker);
    }
  }
}
