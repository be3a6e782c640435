package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Custodian;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Token;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A slot that stands for many parts, which run on {@link ChildQueue}s or on helper threads. It is
 * begun as a callback is, and holds its queue until all its parts are over. So whatever covers the
 * slot covers them (G11).
 *
 * <pre>
 *   waiting --(it is due, and wins its grant)--&gt; begun --(advance returns true)--&gt; over
 *      |
 *      +--(skipped, or refused by its queue)--&gt; dropped
 * </pre>
 *
 * <p>A subclass is plain single-threaded code in {@link #advance}. Whoever has news for it, such as
 * the end of a part or a cancel, publishes that and then calls {@link #onNews}. One such thread
 * takes a token and advances, and the others only mark the token, so that it advances once more.
 */
public abstract class CompoundStep<C> implements HostStep {
  protected final QueueState<C> queue;
  private final Line end;
  private final Token token = new Token();

  /** Set by the one thread that releases what the step holds. */
  private final AtomicBoolean isReleased = new AtomicBoolean();

  /** The dispatcher stores it as the step begins, after the position, and before the first news. */
  private volatile @Nullable Epoch epoch;

  private long position;

  /** Written by the dispatcher, before its news. */
  private volatile boolean isLent;

  /**
   * A part that is under way, as the watchdog sees it. One of the first two is null.
   *
   * @param child the queue that has a batch of commands
   * @param callback the role of the thread that runs a callback
   * @param names describes the part at a position of that queue, or the callback
   */
  public record Part(
      @Nullable Monitored child, @Nullable Role callback, LongFunction<String> names) {}

  protected CompoundStep(QueueState<C> queue, String description) {
    this.queue = queue;
    this.end = Line.ofWork(description, queue.parker);
  }

  /** Starts what can start. Returns true once nothing of the step is running or will run. */
  protected abstract boolean advance();

  /** Called once, when the step is over or has been dropped. */
  protected abstract void release();

  /** Any thread. */
  public abstract List<Part> runningParts();

  /** Any thread. */
  public final boolean hasBegun() {
    return epoch != null;
  }

  /** Any thread, once the step has begun. It never waits. */
  protected final void onNews() {
    if (!token.takeOrMark()) {
      return;
    }
    try {
      while (!advance()) {
        if (!token.release() || !token.takeOrMark()) {
          return;
        }
      }
      releaseOnce(); // The token stays taken, so later news does nothing.
      end.signal(1);
    } catch (Throwable bug) {
      context().host().lost(bug);
      token.release(); // The loss stops the step, and a later alert lets it end.
    }
  }

  /** Any thread: whether a cancel, an abort or the watchdog wants no further part to start. */
  protected final boolean isStopped() {
    return requireNonNull(epoch).isStopped();
  }

  /** Whether the watchdog has failed the slot, since a part may never end. */
  protected final boolean isGivenUp() {
    return requireNonNull(epoch).isAbandoned();
  }

  /** For a step that is stopped, and has left a part out: fails its slot with that cause. */
  protected final void failAsStopped() {
    requireNonNull(epoch).giveUpFrom(position);
  }

  /** Has the queue's error policy applied. The other parts go on. */
  protected final void reportFailure(String part, Throwable cause) {
    queue.faults.reportPart(requireNonNull(epoch), position, part, cause);
  }

  /** Whether the slot lies within a loan of high priority, which its parts should then get too. */
  protected final boolean isLent() {
    return isLent;
  }

  protected final long now() {
    return context().clock().getAsLong();
  }

  protected final @Nullable Custodian<C> custodian() {
    return queue.custodian;
  }

  /** For a callback among its parts, which must not wait for this very slot. */
  protected final DueCallback newCallback() {
    return new DueCallback(
        queue,
        Role.ofCallback(
            leaf ->
                leaf instanceof QueuePoint point && point.queue == queue && !point.isComplete()),
        () -> false);
  }

  @Override
  public final boolean tryPass(Epoch slotsEpoch, long slot, boolean isDue) {
    if (epoch == null && isDue && slotsEpoch.grant(slot, slot + 1)) {
      position = slot;
      epoch = slotsEpoch;
    }
    if (epoch == null) {
      boolean isSkipped = slotsEpoch.skips(slot);
      if (isSkipped) {
        releaseOnce();
      }
      return isSkipped;
    }
    ScheduledQueue<C> scheduled = queue.ring.scheduled();
    boolean isWithinALoan = !scheduled.isOpenedHigh && scheduled.deservesHigh();
    if (isLent != isWithinALoan) {
      isLent = isWithinALoan;
    }
    onNews();
    return end.value() > 0;
  }

  @Override
  public final @Nullable Leaf obstacle(Epoch slotsEpoch, long slot, Predicate<Leaf> test) {
    return epoch == null && slotsEpoch.skips(slot) ? null : end.at(1).firstUnsettled(test);
  }

  @Override
  public final void onSkipped(Failure failure) {
    releaseOnce();
  }

  @Override
  public final void onRefused(RuntimeException refusal, @Nullable Failure stop) {
    releaseOnce();
  }

  @Override
  public final void onNoRoom() {
    releaseOnce();
  }

  private void releaseOnce() {
    if (!isReleased.getAndSet(true)) {
      release();
    }
  }

  private DispatchContext context() {
    return queue.ring.scheduled().dispatcher.context;
  }
}
