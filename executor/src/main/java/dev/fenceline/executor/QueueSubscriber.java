package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Epoch;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.RoomFutures;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Log;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the items of one stream to a queue, in order, from {@link SoftwareQueue#asSubscriber}. It
 * asks for no more than fits, and never blocks. The publisher may change threads.
 *
 * <p>The end of the stream leaves the queue open. If the queue fails or is closed, or the device
 * refuses an item, the subscription is cancelled and later items are dropped. {@link #completion}
 * tells of all that. If nobody has asked for it by then, an error is logged.
 *
 * @param <C> the device's command type
 */
public final class QueueSubscriber<C> implements Flow.Subscriber<C> {
  /*
   * An item goes straight into the queue. Only if another producer has taken its room does it go
   * to the backlog, and later items then follow it there. All else happens in step(), which one
   * thread at a time runs: it empties the backlog, asks for more, and ends the stream. An item
   * leaves the backlog only after the queue has been handed over, so an owned queue never has two
   * threads adding to it.
   */

  private final SoftwareQueue<C> queue;
  private final QueueState<C> state;
  private final RoomFutures room;

  /** The one that takes the items. A reset must not hide its failure, which has left a gap. */
  private final Epoch epoch;

  /** Signalled once the outcome is known. */
  private final Line end;

  /** The publisher adds to it, and the stepping thread removes. */
  private final Queue<C> backlog = new ConcurrentLinkedQueue<>();

  /** Items that were asked for and not yet added. Whoever adds one lowers it. */
  private final AtomicLong pending = new AtomicLong();

  /** Any thread raises it, and the one that finds zero steps until it has brought it back. */
  private final AtomicInteger stepsWanted = new AtomicInteger();

  private final AtomicBoolean subscribed = new AtomicBoolean();

  // The publisher writes these, before it asks for a step.
  private volatile Flow.@Nullable Subscription subscription;
  private volatile @Nullable Throwable publishersError;
  private volatile boolean hasStreamEnded;

  /** Written by the thread that is refused, before it asks for a step. */
  private volatile @Nullable RuntimeException refusal;

  /** Set by any thread that calls {@link #completion}. */
  private volatile boolean isObserved;

  // The stepping thread writes these. The signal of the end publishes the last two.
  private @Nullable Line awaitedRoom;
  private @Nullable Line awaitedRefusal;
  private volatile boolean isFinished;
  private @Nullable QueuePoint lastWork;
  private @Nullable Throwable error;

  QueueSubscriber(SoftwareQueue<C> queue) {
    this.queue = queue;
    this.state = queue.control().state;
    this.epoch = state.latestEpoch();
    this.room = state.roomFutures();
    this.end = Line.ofWork("a stream into " + state, state.parker);
  }

  /**
   * Returns a future that completes once the stream has ended and its commands have run. It fails
   * with the queue's failure or refusal, or else with the publisher's error. It keeps the rules of
   * {@link Event#toCompletableFuture}.
   *
   * @return a new future
   */
  public CompletableFuture<@Nullable Void> completion() {
    isObserved = true;
    return state.futures.futureOf(end, this::outcome);
  }

  @Override
  public void onSubscribe(Flow.Subscription offered) {
    requireNonNull(offered, "subscription is null");
    if (subscribed.getAndSet(true)) {
      offered.cancel();
      return;
    }
    subscription = offered;
    requestStep();
  }

  @Override
  public void onNext(C item) {
    requireNonNull(item, "item is null");
    if (refusal != null || isFinished) {
      return;
    }
    if (!backlog.isEmpty() || !tryAdd(item)) {
      backlog.add(item);
      requestStep();
    } else if (pending.decrementAndGet() <= 0) {
      requestStep();
    }
  }

  @Override
  public void onError(Throwable thrown) {
    publishersError = requireNonNull(thrown, "thrown is null");
    onComplete();
  }

  @Override
  public void onComplete() {
    hasStreamEnded = true;
    requestStep();
  }

  @Override
  public String toString() {
    return "QueueSubscriber[" + state + "]";
  }

  private boolean tryAdd(C item) {
    try {
      try {
        return epoch.failure() == null && queue.tryEnqueue(item);
      } finally {
        if (state.owner.isCurrentThread()) {
          queue.handOver();
        }
      }
    } catch (RuntimeException refused) {
      refusal = refused;
      return false;
    }
  }

  private void requestStep() {
    if (stepsWanted.getAndIncrement() != 0) {
      return;
    }
    for (int wanted = 1; wanted != 0; wanted = stepsWanted.addAndGet(-wanted)) {
      try {
        step();
      } catch (RuntimeException | Error thrown) { // The subscription's, or no thread could start.
        finish(thrown);
      }
    }
  }

  private void step() {
    if (isFinished) {
      backlog.clear();
      return;
    }
    boolean isLast = hasStreamEnded; // Before the backlog, which then has all the items.
    while (refusal == null && !backlog.isEmpty() && tryAdd(backlog.element())) {
      backlog.remove();
      pending.decrementAndGet();
    }
    if (isLast && refusal == null && backlog.isEmpty()) {
      finish(publishersError);
      return;
    }
    if (refusal == null) {
      refusal = epoch.failure() != null ? failureOfEpoch() : state.refusal();
    }
    if (refusal != null) {
      finish(refusal);
    } else {
      askForMore();
    }
  }

  private void askForMore() {
    if (!isPending(awaitedRefusal)) {
      awaitedRefusal = room.runAtRefusal(this::requestStep);
    }
    if (backlog.isEmpty() && pending.get() > 0) {
      return;
    }
    int free = room.freeSlots();
    if (free > 0 && backlog.isEmpty()) {
      pending.addAndGet(free);
      requireNonNull(subscription).request(free);
    } else if (!isPending(awaitedRoom)) {
      awaitedRoom = room.runAtRoom(this::requestStep);
    }
  }

  private static boolean isPending(@Nullable Line awaited) {
    return awaited != null && awaited.value() == 0;
  }

  private void finish(@Nullable Throwable cause) {
    if (isFinished) {
      return;
    }
    isFinished = true;
    backlog.clear();
    Stream.of(awaitedRoom, awaitedRefusal).filter(Objects::nonNull).forEach(line -> line.signal(1));
    QueuePoint last = queue.control().record();
    lastWork = last;
    error =
        cause != null ? cause : failureOfEpoch(); // After the record, which a reset may precede.
    last.whenComplete(() -> end.signal(1));
    if (error != null && !isObserved) {
      Log.warn("the stream into " + state + " has ended with an error", error);
    }
    if (!hasStreamEnded) {
      cancelSubscription();
    }
  }

  private @Nullable RuntimeException failureOfEpoch() {
    Failure failure = epoch.failure();
    return failure == null ? null : failure.collect(state.name, state.exceptions);
  }

  private void cancelSubscription() {
    try {
      requireNonNull(subscription).cancel();
    } catch (RuntimeException | Error thrown) {
      Log.warn("the publisher for " + state + " threw as it was cancelled", thrown);
    }
  }

  private @Nullable RuntimeException outcome() {
    RuntimeException failure = Event.failureOf(requireNonNull(lastWork));
    return failure != null || error == null ? failure : new CompletionException(error);
  }
}
