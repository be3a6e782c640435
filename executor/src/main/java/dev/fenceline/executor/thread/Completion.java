package dev.fenceline.executor.thread;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.point.Leaf;
import dev.fenceline.executor.point.LinePoint;
import dev.fenceline.executor.point.Point;
import dev.fenceline.executor.trace.Mark;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.ManagedBlocking;
import dev.fenceline.queues.Uninterruptibly;
import dev.fenceline.queues.Waiter;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ties one future to its point, from when the future is made until its continuations have returned.
 * {@link FutureCompleter} describes the states. Completions sort by counter and then by position.
 */
final class Completion extends Link implements Comparable<Completion> {
  private static final AtomicLong SERIALS = new AtomicLong();
  private static final ThreadLocal<@Nullable Completion> CURRENT = new ThreadLocal<>();

  final FutureCompleter home;
  final EventFuture<@Nullable Void> future = new EventFuture<>(this);

  /** Whether the point is a {@code settled()} one, which a later failure may overtake. */
  final boolean awaitsSettling;

  /** A hash of the queue or timeline. Two that collide are only sorted among each other. */
  private final int counter;

  private final long position;
  private final long serial = SERIALS.incrementAndGet();
  private final Function<Leaf, @Nullable FutureCompleter> completerOf;

  /** Every completer that lists this. Any thread adds, and then loads {@code finished}. */
  private final Queue<FutureCompleter> listedIn = new ConcurrentLinkedQueue<>();

  /** Run just before the future completes. Any thread adds. */
  private final Queue<Runnable> lastActions = new ConcurrentLinkedQueue<>();

  /** Set by the first thread that posts this. */
  private final AtomicBoolean posted = new AtomicBoolean();

  /** The threads that are completing the future. The last to leave finishes this. */
  private final AtomicInteger completing = new AtomicInteger();

  private final CountDownLatch finished = new CountDownLatch(1);

  /** Cleared by the finishing thread if its work is over, so that a future keeps no queue. */
  private volatile @Nullable Point point;

  /** Written by the thread that makes the future, before any other can reach it. */
  private Relay.@Nullable Reservation reservation;

  /** The present registration. Its thread fills it and then loads {@code finished}. */
  private volatile AtomicReference<@Nullable Waiter> registration = new AtomicReference<>();

  /** Set by a continuation as it begins a close, before it loads this of any other. */
  volatile boolean isClosing;

  /** The relay's thread's own. */
  boolean isReady;

  Completion(
      Point point, FutureCompleter home, Function<Leaf, @Nullable FutureCompleter> completerOf) {
    List<Leaf> leaves = point.leaves();
    Mark mark = leaves.size() == 1 ? leaves.get(0).mark() : null;
    this.point = point;
    this.home = home;
    this.completerOf = completerOf;
    this.awaitsSettling = point.parts().stream().anyMatch(part -> !(part instanceof Leaf));
    this.counter = System.identityHashCode(mark == null ? this : mark.counter());
    this.position = mark == null ? 0 : mark.value();
  }

  /** The one whose continuations this thread is running, if any. */
  static @Nullable Completion current() {
    return CURRENT.get();
  }

  /** Completes the future here and now if that keeps the order, and otherwise starts to wait. */
  void start(Point own) {
    if (own.isComplete() && !home.owesEarlierThan(this)) {
      complete();
      return;
    }
    reservation = home.relay.reserve();
    listIn(home);
    own.leaves().stream().flatMap(this::completersOf).forEach(this::listIn);
    awaitNextLeaf();
  }

  /** Null once the future is done and the point's work is over. */
  @Nullable Point point() {
    return point;
  }

  boolean isEventComplete() {
    Point own = point;
    return own == null || own.isComplete();
  }

  /** Whether it will finish with no more work from any queue. */
  boolean isDue() {
    return completing.get() > 0 || isEventComplete();
  }

  /** Whether all its continuations have begun, on threads that will finish it. */
  boolean needsNoThread() {
    return future.isDone()
        && future.getNumberOfDependents() == 0
        && (completing.get() > 0 || isFinished());
  }

  boolean sharesCounterWith(Completion other) {
    return counter == other.counter;
  }

  /** The action runs just before the future completes with its event, unless that has begun. */
  void beforeCompleting(Runnable action) {
    if (!future.isDone()) {
      lastActions.add(action);
    }
  }

  /** Gives the future its event's outcome, and runs the continuations that have not begun. */
  void complete() {
    for (Runnable action = lastActions.poll(); action != null; action = lastActions.poll()) {
      action.run();
    }
    CommandFailedException failure = future.isDone() ? null : failure();
    runContinuations(() -> future.completeWith(failure));
  }

  /** Makes a call that completes the future, so that a close waits for what that call runs. */
  boolean runContinuations(BooleanSupplier completion) {
    Completion outer = CURRENT.get();
    completing.incrementAndGet();
    try {
      CURRENT.set(this);
      return completion.getAsBoolean();
    } finally {
      CURRENT.set(outer);
      if (completing.decrementAndGet() == 0 && future.isDone()) {
        finish();
      }
    }
  }

  /** For one that is due. Waits through interrupts, and returns false at the deadline. */
  boolean awaitFinish(Deadline deadline) {
    if (isEventComplete()) {
      post(); // The thread that completed the event may not have got that far.
    }
    Uninterruptibly.await(
        () ->
            ManagedBlocking.call(
                () -> finished.await(deadline.remainingNanos(), TimeUnit.NANOSECONDS)));
    return isFinished();
  }

  @Override
  public int compareTo(Completion other) {
    if (counter != other.counter) {
      return Integer.compare(counter, other.counter);
    }
    int byPosition = Long.compare(position, other.position);
    return byPosition != 0 ? byPosition : Long.compare(serial, other.serial);
  }

  /** Runs on whichever thread completed the leaf before, which may be a device's. */
  private void awaitNextLeaf() {
    Point own = point;
    Leaf leaf = own == null ? null : own.firstIncomplete();
    if (leaf == null) {
      post();
      return;
    }
    // The holder is published first, since the action may run, and register anew, at once.
    AtomicReference<@Nullable Waiter> holder = new AtomicReference<>();
    registration = holder;
    holder.set(leaf.whenComplete(this::awaitNextLeaf));
    if (isFinished()) {
      cancel(holder);
    }
  }

  private static void cancel(AtomicReference<@Nullable Waiter> holder) {
    Waiter waiter = holder.getAndSet(null);
    if (waiter != null) {
      waiter.cancel();
    }
  }

  private void post() {
    Point own = point;
    try {
      if (own != null && !future.isDone()) {
        own.leaves().forEach(this::prepare);
      }
    } finally {
      if (!posted.getAndSet(true)) {
        home.post(this);
      }
    }
  }

  /**
   * The failure is collected now, or a queue's close could report it while the future is on its
   * way. A timeline's future is listed with the executor that signals it, whose close then waits.
   */
  private void prepare(Leaf leaf) {
    Failure failure = leaf.failure();
    if (failure != null) {
      failure.forDependant().fault().collect();
    }
    if (leaf instanceof LinePoint value) {
      value.signallers().flatMap(this::completersOf).forEach(this::listIn);
    }
  }

  private Stream<FutureCompleter> completersOf(Leaf leaf) {
    return Stream.ofNullable(completerOf.apply(leaf));
  }

  private void listIn(FutureCompleter completer) {
    if (completer.unfinished.add(this)) {
      listedIn.add(completer);
      if (isFinished()) {
        completer.unfinished.remove(this);
      }
    }
  }

  private @Nullable CommandFailedException failure() {
    Point own = point;
    try {
      if (own != null) {
        own.throwIfFailed(Failure::forDependant);
      }
      return null;
    } catch (CommandFailedException failure) {
      return failure;
    }
  }

  /** Safe to repeat. */
  private void finish() {
    if (reservation != null) {
      reservation.giveUp();
    }
    finished.countDown();
    // Whoever lists or registers this after the two looks below will find it finished.
    for (FutureCompleter other = listedIn.poll(); other != null; other = listedIn.poll()) {
      other.unfinished.remove(this);
    }
    cancel(registration);
    lastActions.clear();
    Point own = point;
    if (own != null && own.isOver()) {
      point = null;
    }
  }

  boolean isFinished() {
    return finished.getCount() == 0;
  }
}
