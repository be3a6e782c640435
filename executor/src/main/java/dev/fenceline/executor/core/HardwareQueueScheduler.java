package dev.fenceline.executor.core;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.failure.MemoryReserve;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Token;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One hardware queue, and the rule for who may work on it.
 *
 * <p>A token guards the {@link Dispatcher} and everything below it, which is therefore plain
 * single-threaded code. Other threads reach it only by posting to a lock-free list. The token's
 * holder does one of two jobs:
 *
 * <ul>
 *   <li><b>Tidying</b> settles finished ranges, passes waits that are met, and drops what is
 *       skipped. It never calls the device, so any thread may do it, and does so straight after
 *       posting. That is why an event completes even if the device's next command never ends.
 *   <li><b>Dispatching</b> also offers batches. A worker does it, or a device thread that fetches
 *       its own work, or a caller that is about to block, for its own queue alone.
 * </ul>
 *
 * <p>A thread that finds the token taken marks it and leaves; the holder then tidies once more, and
 * makes sure that somebody comes to dispatch. Only an ending worker waits for the token, and a
 * caller that steps the device.
 */
public final class HardwareQueueScheduler<C> implements Duty {
  /** After this many rounds a passing thread leaves the rest to the worker. */
  private static final int TIDY_ROUNDS = 2;

  static final long TOKEN_PAUSE_NANOS = 10_000;
  private static final long NEVER = HardwareQueue.NEVER;

  /**
   * For each thread, the scheduler that it is tidying for an alert, and then those that it has
   * alerted since.
   */
  private static final ThreadLocal<ArrayDeque<HardwareQueueScheduler<?>>> TO_TIDY =
      ThreadLocal.withInitial(ArrayDeque::new);

  final SchedulerContext context;

  /** What the token's holder offers to: the device's port, or one in front of the outbox. */
  final Port<C> port;

  /** The hardware queue itself. */
  final Port<C> device;

  final Dispatcher<C> dispatcher;
  final @Nullable PendingBatches pendingBatches;
  final Posting posting;
  final Attention attention = new Attention();

  /** Raised by a thread that opens a queue here, and lowered by the one that removes it. */
  public final AtomicInteger openQueues = new AtomicInteger();

  /** Only for a device whose calls may block, since the token is never held across those. */
  private final @Nullable Outbox<C> outbox;

  private final Polling polling = new Polling(this);
  private final Token token = new Token();
  private final Worker.Post post;

  /** The same post, unless there is an outbox. */
  private final Worker.Post pollPost;

  final boolean selfDispatch;
  final boolean slicesTime;
  private final boolean callerDispatch;

  /**
   * Binds the scheduler to workers that have not started yet. Only one with an outbox has a poller.
   */
  public HardwareQueueScheduler(
      int index,
      HardwareQueue<C> hardware,
      Worker worker,
      @Nullable Worker poller,
      SchedulerContext context) {
    this.context = context;
    this.device = new Port<>(hardware, context.onLoss());
    this.post = worker.newPost(this);
    this.pollPost = poller == null ? post : poller.newPost(polling);
    this.outbox =
        poller == null
            ? null
            : new Outbox<>(device, index, context.flushed(), post::wake, pollPost::wake);
    this.port = outbox == null ? device : new Port<>(outbox, context.onLoss());
    this.dispatcher = new Dispatcher<>(context.clock(), context.traits().contains(Trait.IN_ORDER));
    this.pendingBatches =
        context.watched() ? new PendingBatches(context.traits().contains(Trait.TIMED)) : null;
    this.posting = new Posting(context.traits().contains(Trait.STEPPED));
    this.selfDispatch = context.traits().contains(Trait.SELF_DISPATCH);
    this.slicesTime = selfDispatch && context.traits().contains(Trait.IN_ORDER);
    this.callerDispatch = context.traits().contains(Trait.CALLER_DISPATCH);
  }

  /** Any thread: see {@link Host#wake}. */
  public void wake() {
    post.wake();
    if (outbox != null) {
      pollPost.wake();
    }
  }

  /** For a device thread: see {@link Host#assist}. */
  public long assist() {
    if (!token.takeOrMark()) {
      return NEVER;
    }
    long delay = dispatch(null);
    attention.afterDispatch(delay, dispatcher.loneSender(), dispatcher.deferredSource);
    if (polling.serve() != NEVER) {
      post.wake();
    }
    if (token.release()) {
      tidy();
      return 0;
    }
    if (delay == NEVER) {
      MemoryReserve.refill();
    }
    return delay;
  }

  /** For a device thread: see {@link Host#isAssistDue}. */
  public boolean isAssistDue() {
    return attention.seesNews();
  }

  /** For a thread that may block: see {@link Host#step}. */
  public boolean step(BooleanSupplier wanted, BooleanSupplier move, Parker parker) {
    awaitToken(parker);
    try {
      return new Lockstep(this, token, parker).run(wanted, move);
    } finally {
      token.release();
      tidy();
      post.wake(); // The moves may have changed when the device next needs a poll.
    }
  }

  /** Any thread, before it reports a loss: what the device has just completed must not fail. */
  public void settleWhatThisPollFound() {
    if (!polling.stopDeferring()) {
      return;
    }
    if (outbox == null) {
      tidyOnce(); // This thread holds the token.
    } else {
      tidy();
    }
  }

  /** Call this once the device has closed: what it still held is over. */
  public void onDeviceClosed() {
    device.onDeviceClosed();
  }

  @Override
  public void attach() {
    device.attach();
  }

  @Override
  public long serve() {
    if (!token.takeOrMark()) {
      return NEVER;
    }
    boolean more = dispatch(null) != NEVER;
    if (outbox == null) {
      long pollDelay = polling.serve();
      release(more);
      return pollDelay;
    }
    release(more);
    if (outbox.deliver()) {
      requestDispatch();
    }
    return NEVER;
  }

  @Override
  public void detach(Parker parker) {
    // With an outbox only this worker offers, and polls go on until the poller ends.
    if (outbox == null) {
      device.detach();
    }
    awaitToken(parker);
    token.release();
    tidy();
  }

  /** Any thread: makes sure that somebody comes to dispatch. Wait-free. */
  void requestDispatch() {
    if (selfDispatch) {
      device.summon();
    } else {
      post.wake();
    }
  }

  boolean feedsADriverFromOneQueue() {
    return outbox != null && openQueues.get() == 1;
  }

  boolean isDeviceThreadIdle() {
    return selfDispatch && attention.isIdle();
  }

  /** Has a device thread look again at the wait that it may be asleep in. */
  void wakeDeviceThread() {
    if (selfDispatch) {
      device.summon();
    }
  }

  /** For a caller that is about to block: gets its queue's commands moving by the shortest way. */
  void dispatchSoon(ScheduledQueue<C> scheduled) {
    // A device that fetches its own work is faster left to it: the state stays in one core's cache.
    if (attention.follows(scheduled.queue)) {
      return;
    }
    if (selfDispatch || !callerDispatch) {
      requestDispatch();
    } else if (token.takeOrMark()) {
      dispatch(scheduled);
      release(true);
    }
  }

  /** Any thread: hands back a range that the device has consumed or completed. */
  void takeBack(Range.Notice<C> notice) {
    dispatcher.returns.post(notice);
    if (!polling.deferTidy()) {
      tidy();
    }
  }

  /** Any thread, after it has posted something that can settle slots. */
  void tidy() {
    for (int round = 1; token.takeOrMark(); round++) {
      boolean more = tidyOnce() || round > 1; // Whoever marked the token may have come to dispatch.
      if (!token.release()) {
        if (more) {
          requestDispatch();
        }
        return;
      }
      // A worker that may be blocked in a driver cannot be left with it.
      if (round >= TIDY_ROUNDS && outbox == null && post.wake()) {
        return;
      }
    }
  }

  /**
   * Like {@link #tidy}. Settling one queue can release another on another scheduler, and so on
   * without limit. So a thread that is inside this call only lists the scheduler, and comes to it
   * on its way out.
   */
  void tidyWithoutRecursing() {
    ArrayDeque<HardwareQueueScheduler<?>> listed = TO_TIDY.get();
    listed.addLast(this);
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

  private void awaitToken(Parker parker) {
    while (!token.takeOrMark()) {
      parker.park(token, TOKEN_PAUSE_NANOS); // Other holders never block, so this ends.
    }
  }

  /** Returns whether a dispatch could do more. */
  private boolean tidyOnce() {
    try {
      return dispatcher.tidy() || (outbox != null && !outbox.isEmpty());
    } catch (Throwable bug) {
      context.onLoss().accept(bug);
      return false;
    }
  }

  private long dispatch(@Nullable ScheduledQueue<C> only) {
    try {
      return only == null ? dispatcher.dispatch() : dispatcher.dispatchOnly(only);
    } catch (Throwable bug) {
      context.onLoss().accept(bug);
      return NEVER;
    }
  }

  private void release(boolean more) {
    boolean marked = token.release();
    if (marked) {
      tidy();
    }
    if (marked || more) {
      requestDispatch();
    }
  }
}
