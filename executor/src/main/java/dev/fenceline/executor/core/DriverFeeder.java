package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Trait;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Parker;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a device that takes work ahead. In each dispatch it gives every ready queue one turn, in
 * which that queue offers batches. A worker dispatches. So does a caller that is about to block,
 * for its own queue alone, if the device allows that.
 */
public final class DriverFeeder<C> extends Dispatcher<C> implements Duty {
  final Port<C> device;
  final @Nullable PendingBatches pendingBatches;

  /** What the token's holder offers to: the device's port, or one in front of the outbox. */
  final Port<C> port;

  final Signals signals;
  final ReturnedBatches<C> returns = new ReturnedBatches<>(this);

  /** Only for a device whose calls may block, since the token is never held across those. */
  private final @Nullable Outbox<C> outbox;

  private final Polling polling = new Polling(this);

  /** The dispatching worker's own job, unless there is an outbox. */
  private final Worker.Job pollJob;

  /**
   * Binds this to workers that have not started yet. Only a device whose calls may block has a
   * poller.
   */
  public DriverFeeder(
      int index,
      HardwareQueue<C> hardware,
      Worker worker,
      @Nullable Worker poller,
      DispatchContext context,
      Signals signals) {
    this(index, hardware, worker.newJob(), poller, context, signals);
  }

  private DriverFeeder(
      int index,
      HardwareQueue<C> hardware,
      Worker.Job job,
      @Nullable Worker poller,
      DispatchContext context,
      Signals signals) {
    super(job, context);
    job.assign(this);
    this.device = new Port<>(hardware, context.host());
    this.pendingBatches = context.newPendingBatches();
    this.signals = signals;
    this.pollJob = poller == null ? job : poller.newJob(polling);
    this.outbox =
        poller == null
            ? null
            : new Outbox<>(device, index, signals.flushed(), dispatching::wake, pollJob::wake);
    this.port = outbox == null ? device : new Port<>(outbox, context.host());
  }

  @Override
  public void wake() {
    dispatching.wake();
    if (outbox != null) {
      pollJob.wake();
    }
  }

  /** For a thread that may block: see {@link dev.fenceline.device.Host#step}. */
  public boolean step(BooleanSupplier wanted, BooleanSupplier move, Parker parker) {
    awaitToken(parker);
    try {
      return new SteppedFeeder(this, parker).run(wanted, move);
    } finally {
      token.release();
      tidy();
      dispatching.wake(); // The moves may have changed when the device next needs a poll.
    }
  }

  @Override
  public void beforeLoss() {
    if (!polling.stopDeferring()) {
      return;
    }
    if (outbox == null) {
      tidyOnce(); // This thread holds the token.
    } else {
      tidy();
    }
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
  @Nullable PendingBatches pendingBatches() {
    return pendingBatches;
  }

  @Override
  public long serve() {
    if (!token.takeOrMark()) {
      return NEVER;
    }
    boolean more = false;
    try {
      more = dispatchOrLose(null);
      if (outbox == null) {
        return polling.serve();
      }
    } finally {
      release(more);
    }
    if (outbox.deliver()) {
      dispatching.wake();
    }
    return NEVER;
  }

  @Override
  public void detach(Parker parker) {
    // With an outbox only this worker offers, and polls go on until the poller ends.
    if (outbox == null) {
      device.detach();
    }
    tidyForTheLastTime(parker);
  }

  @Override
  ScheduledQueue<C> schedule(QueueControl<C> control) {
    return new DriverQueue<>(control, this);
  }

  @Override
  void dispatchSoon(ScheduledQueue<C> queue) {
    if (!context.traits().contains(Trait.CALLER_DISPATCH)) {
      dispatching.wake();
    } else if (token.takeOrMark()) {
      try {
        dispatchOrLose(queue);
      } finally {
        release(true);
      }
    }
  }

  @Override
  boolean takeInPosts() {
    returns.takeIn();
    scheduler.takeInPosts();
    return scheduler.hasReadyQueue()
        || scheduler.hasBlockedQueue()
        || (outbox != null && !outbox.isEmpty());
  }

  /** A worker that may be blocked in a driver cannot be left with it. */
  @Override
  boolean tryLeaveToAWorker() {
    return outbox == null && dispatching.wake();
  }

  boolean feedsADriverFromOneQueue() {
    return outbox != null && openQueues() == 1;
  }

  /** Any thread: hands back a batch that the device has consumed or completed. */
  void takeBack(DriverBatch.Notice<C> notice) {
    returns.post(notice);
    if (!polling.deferTidy()) {
      tidy();
    }
  }

  /** The token's holder only: a batch of this queue has come back. */
  void onReturn(DriverQueue<C> queue) {
    if (queue.canAdvanceAlone()) {
      scheduler.visit(queue, false);
    } else if (queue.lastStop() == StopReason.NO_CREDIT) {
      scheduler.runQueueOf(queue).enlistRefunded(queue);
    } else {
      scheduler.retainIfFailed(queue);
    }
  }

  /** The token's holder only: gives each ready queue one turn. */
  void dispatch() {
    takeInPosts();
    scheduler.madeProgress = false;
    scheduler.leftBacklog = false;
    if (payNormalItsShare()
        && runRound(scheduler.high)
        && runRound(scheduler.normal)
        && scheduler.hasBlockedQueue()) {
      serveClaims();
    }
    scheduler.leftBacklog |= scheduler.hasBlockedQueue();
  }

  /** Dispatches for one queue, or with null for all. Returns whether another could do more. */
  private boolean dispatchOrLose(@Nullable ScheduledQueue<C> only) {
    try {
      if (only == null) {
        dispatch();
      } else {
        takeInPosts();
        scheduler.visit(only, true);
      }
      return scheduler.madeProgress;
    } catch (Throwable bug) {
      context.host().lost(bug);
      return false;
    }
  }

  /** Returns false if the device was full. */
  private boolean payNormalItsShare() {
    PriorityQuota quota = scheduler.quota;
    quota.highIsYielding = quota.isNormalDue() && !scheduler.high.isEmpty();
    boolean hasRoom = !quota.highIsYielding || runRound(scheduler.normal);
    quota.highIsYielding = false;
    return hasRoom;
  }

  /** Gives each listed queue one turn, and returns false if the device was full. */
  private boolean runRound(RunQueue<ScheduledQueue<C>> runQueue) {
    runQueue.beginRound();
    for (ScheduledQueue<C> queue = runQueue.nextInRound();
        queue != null;
        queue = runQueue.nextInRound()) {
      long before = queue.position;
      StopReason stop = scheduler.visit(queue, true);
      if (stop == StopReason.DEVICE_FULL || stop == StopReason.OUTRANKED) {
        if (queue.position == before) {
          runQueue.moveToFront(queue);
        }
        return stop != StopReason.DEVICE_FULL;
      }
    }
    return true;
  }

  /** Serves claims in their own order, which would otherwise take a whole round for each. */
  private void serveClaims() {
    Claim<C> served = null;
    for (Claim<C> claim = scheduler.claims.barrier();
        claim != null && claim != served;
        claim = scheduler.claims.barrier()) {
      scheduler.visit(claim.scheduled, true);
      served = claim;
    }
  }

  /**
   * What the feeders of one device share, so that it can wait for another hardware queue.
   *
   * @param wanted true once some queue may wait in that way
   * @param flushed for each hardware queue, how many batches have left its {@link Outbox}
   */
  public record Signals(BooleanSupplier wanted, List<Counter> flushed) {}
}
