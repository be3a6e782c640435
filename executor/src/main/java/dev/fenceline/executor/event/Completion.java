package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import dev.fenceline.queues.Waiter;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ties one future to its point, from when the future is made until its continuations have returned.
 * {@link FutureCompleter} describes the states. Completions sort by position.
 */
final class Completion extends FutureSource implements Comparable<Completion> {
  private static final long LOOK_NANOS = 100_000_000;
  private static final AtomicLong SERIALS = new AtomicLong();
  private static final ThreadLocal<@Nullable Completion> CURRENT = new ThreadLocal<>();

  /** Whom its continuations count as, for an executor that drains. */
  enum Kind {
    /** They follow the executor's work, and may add more. */
    AFTER_WORK,
    /** They go on for a command, a callback or a subscriber that had found a queue full. */
    ROOM_FOR_INSIDE,
    /** They go on for a producer outside the executor. */
    FOR_OUTSIDE
  }

  final Kind kind;
  final EventFuture<@Nullable Void> future;
  final boolean isOfSettledEvent;

  /** Null for a future of several events, which has no place in any order. */
  private final @Nullable FutureOrder order;

  private final long position;
  private final long serial = SERIALS.incrementAndGet();
  private final Function<Leaf, @Nullable FutureCompleter> completerOf;
  private final Function<Point, @Nullable FutureFailure> failureOf;

  /** Every completer that lists this. Any thread adds, and then loads {@code finished}. */
  private final Queue<FutureCompleter> listedIn = new ConcurrentLinkedQueue<>();

  /** Run just before the future completes. Any thread adds. */
  private final Queue<Runnable> lastActions = new ConcurrentLinkedQueue<>();

  /** Set by the first thread that posts this. */
  private final AtomicBoolean posted = new AtomicBoolean();

  /** The threads that are completing the future. The last to leave finishes this. */
  private final Queue<Thread> completing = new ConcurrentLinkedQueue<>();

  /** Each runner lists its own while it completes the futures of commands for this. */
  private final Queue<CommandCursor> cursors = new ConcurrentLinkedQueue<>();

  /** Each thread lists the waits that it is ending from inside the continuations. */
  private final Queue<ForeignWait> nestedWaits = new ConcurrentLinkedQueue<>();

  /** Only for a trigger of {@link CommandFutures}. Its maker sets it before the start. */
  private @Nullable Runnable trigger;

  /**
   * Only for a future that has a value. Its maker sets both, and the finishing thread clears them.
   */
  private volatile @Nullable Supplier<?> value;

  private volatile @Nullable Runnable beforeUserCompletes;

  private final CountDownLatch finished = new CountDownLatch(1);

  /** Cleared by the finishing thread if its work is over, so that a future keeps no queue. */
  private volatile @Nullable Point point;

  /** Written by the thread that makes the future, before it lists this anywhere. */
  private Relay.@Nullable Reservation reservation;

  /** The present registration. Its thread fills it and then loads {@code finished}. */
  private volatile AtomicReference<@Nullable Waiter> registration = new AtomicReference<>();

  /** Set by a closing thread that finds a continuation inside {@code System.exit}. */
  private volatile boolean endsTheJvm;

  Completion(
      Point point,
      FutureCompleter completer,
      Kind kind,
      Function<Leaf, @Nullable FutureCompleter> completerOf,
      Function<Point, @Nullable FutureFailure> failureOf) {
    super(completer);
    List<Leaf> leaves = point.leaves();
    this.point = point;
    this.kind = kind;
    this.future = completer.newFuture(this);
    this.completerOf = completerOf;
    this.failureOf = failureOf;
    this.isOfSettledEvent = point.parts().stream().anyMatch(part -> !(part instanceof Leaf));
    this.order = leaves.size() == 1 ? FutureOrder.of(leaves.get(0)) : null;
    this.position = leaves.size() == 1 ? leaves.get(0).mark().value() : 0;
  }

  /** The action runs on a helper once the futures of the commands up to the leaf are done. */
  static void startTrigger(Leaf leaf, FutureCompleter completer, Runnable action) {
    Completion completion =
        new Completion(leaf, completer, Kind.AFTER_WORK, any -> completer, any -> null);
    completion.trigger = action;
    completion.start(leaf);
  }

  /** Runs a task here as if it were the continuation of a future. A close then waits for it. */
  static void runAsContinuation(FutureCompleter completer, Kind kind, Runnable task) {
    boolean[] hasBegun = {false};
    try {
      Leaf never = Line.timeline("a helper's call", SystemParker.INSTANCE).at(1);
      Completion completion = new Completion(never, completer, kind, any -> completer, any -> null);
      completion.runContinuations(
          () -> {
            try {
              completion.listWithExecutorOf(never);
              hasBegun[0] = true;
              task.run();
              return true;
            } finally {
              completion.future.completeWith(null, null);
            }
          });
    } catch (OutOfMemoryError full) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
      if (hasBegun[0]) {
        throw full;
      }
      task.run(); // A device's thread may be waiting for it.
    }
  }

  /**
   * Makes a future that a helper completes as soon as its continuations have been attached. They
   * are then the owners' own work.
   */
  static void completeOnAHelper(
      FutureCompleter completer,
      List<FutureCompleter> owners,
      Consumer<CompletableFuture<?>> attach) {
    Line due = Line.timeline("a helper's task", SystemParker.INSTANCE);
    Leaf end = due.at(1);
    Completion completion =
        new Completion(end, completer, Kind.AFTER_WORK, any -> null, any -> null);
    completion.start(end);
    try {
      owners.forEach(completion::listWith);
      attach.accept(completion.future);
    } finally {
      due.signal(1);
    }
  }

  /** The one whose continuations this thread is running, if any. */
  static @Nullable Completion current() {
    return CURRENT.get();
  }

  /** Call this before the start. */
  void setValue(Supplier<?> supplier, Runnable actionBeforeUserCompletes) {
    value = supplier;
    beforeUserCompletes = actionBeforeUserCompletes;
  }

  @Override
  boolean beforeUserCompletes(BooleanSupplier call) {
    Runnable action = beforeUserCompletes;
    if (action == null) {
      return false;
    }
    boolean isFirst = tryNoteUsersCall(call);
    action.run();
    return isFirst;
  }

  /** Completes the future here and now if that keeps the order, and otherwise starts to wait. */
  void start(Point own) {
    CommandFutures commands = commands();
    if (trigger == null
        && own.isComplete()
        && dueBefore() == null
        && (commands == null || !commands.mayHaveAnyUpTo(position))) {
      complete();
      return;
    }
    reservation = completer.relay.reserve();
    try {
      if (order != null) {
        order.add(this);
      }
      own.leaves().forEach(this::listWithExecutorOf);
      awaitNextLeaf();
    } catch (OutOfMemoryError full) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
      finish(); // Nobody gets the future, and it must not keep the relay or hold up a close.
      throw full;
    }
  }

  /** A future that has to be done before this one, and is not. */
  @Nullable Completion dueBefore() {
    return order == null || future.isDone() ? null : order.dueBefore(this);
  }

  @Override
  public @Nullable Point point() {
    return point;
  }

  @Override
  EventFuture<?> ownFuture() {
    return future;
  }

  /** Whether it has yet to finish, and needs no more work from any queue for that. */
  boolean willFinishByItself() {
    // In this order: a thread that completes the future leaves the list only once it is done.
    return !isFinished()
        && !endsTheJvm
        && (!completing.isEmpty() || future.isDone() || isEventComplete());
  }

  @Override
  public Kind kind() {
    return kind;
  }

  /** The completers whose own work its continuations are. */
  Collection<FutureCompleter> owners() {
    return isForOutside() ? List.of() : listedIn;
  }

  /** The threads that are in its continuations. */
  Stream<Thread> threads() {
    return completing.stream();
  }

  boolean haveAllContinuationsBegun() {
    return future.isDone()
        && future.getNumberOfDependents() == 0
        && (!completing.isEmpty() || isFinished())
        && cursors.stream().allMatch(cursor -> cursor.withWaitingContinuations() == null)
        && nestedWaits.stream().noneMatch(ForeignWait::hasWaitingContinuations);
  }

  /** The continuations that this starts are not on the future, where a new runner looks first. */
  void runNested(ForeignWait wait) {
    nestedWaits.add(wait);
    try {
      wait.completeTheCopy();
    } finally {
      nestedWaits.remove(wait);
    }
  }

  boolean hasNestedWaits() {
    return !nestedWaits.isEmpty();
  }

  private void resumeNestedWaits() {
    for (ForeignWait wait : nestedWaits) {
      wait.resume();
    }
  }

  @Override
  void beforeCompleting(Runnable action) {
    if (!future.isDone()) {
      lastActions.add(action);
    }
  }

  @Override
  void runLastActions() {
    for (Runnable action = lastActions.poll(); action != null; action = lastActions.poll()) {
      action.run();
    }
  }

  /**
   * For a runner, before {@link #complete}: completes the futures of the commands that the event
   * covers. Returns false if the runner has been replaced, or an earlier future has come up.
   */
  boolean completeCommands(CommandCursor cursor) {
    CommandFutures commands = commands();
    if (commands == null) {
      return true;
    }
    cursors.add(cursor);
    try {
      return runContinuations(() -> completeCommands(commands, cursor));
    } finally {
      cursor.clear();
      cursors.remove(cursor);
    }
  }

  private boolean completeCommands(CommandFutures commands, CommandCursor cursor) {
    for (CommandCursor other : cursors) {
      CommandCompletion<?> stuckIn = other.withWaitingContinuations();
      if (stuckIn != null) {
        cursor.complete(stuckIn);
      }
    }
    resumeNestedWaits();
    Point own = point;
    if (own == null || future.isDone()) {
      return true;
    }
    FutureOrder events = requireNonNull(order);
    long additions = events.additions();
    boolean isThrough =
        dueBefore() == null
            && commands.completeUpTo(
                own.leaves().get(0),
                cursor,
                () -> cursor.isReplaced.getAsBoolean() || events.additions() != additions);
    if (isThrough && trigger != null) {
      trigger.run();
    }
    return isThrough;
  }

  private @Nullable CommandFutures commands() {
    return order == null ? null : order.commands.get();
  }

  /** Gives the future its event's outcome, and runs the continuations that have not begun. */
  void complete() {
    runLastActions();
    Point own = point;
    FutureFailure failure = own == null || future.isDone() ? null : failureOf.apply(own);
    Supplier<?> supplier = value;
    Object result = supplier == null ? null : supplier.get();
    runContinuations(
        () -> {
          giveOutcome(result, failure);
          resumeNestedWaits();
          return true;
        });
  }

  /** A close waits for what that call runs. */
  @Override
  public boolean runContinuations(BooleanSupplier completion) {
    Completion outer = CURRENT.get();
    completing.add(Thread.currentThread());
    try {
      CURRENT.set(this);
      boolean result = completion.getAsBoolean();
      // A log handler may block. A worker or device thread has a helper repeat its call anyway.
      if (future.isDone() && !Role.isService()) {
        logUndelivered();
      }
      return result;
    } finally {
      CURRENT.set(outer);
      completing.remove(Thread.currentThread());
      // In this order: whoever made the future done was listed by then.
      if (future.isDone() && completing.isEmpty()) {
        finish();
      }
    }
  }

  /**
   * Waits through interrupts, until the deadline. A continuation that has called {@code
   * System.exit} is waiting for the shutdown hooks, and so perhaps for this very call.
   */
  void awaitFinish(Deadline deadline) {
    if (isEventComplete()) {
      post(); // The thread that completed the event may not have got that far.
    }
    while (willFinishByItself() && !deadline.hasPassed()) {
      long nanos = Math.min(deadline.remainingNanos(), LOOK_NANOS);
      Uninterruptibly.await(
          () -> ManagedBlocking.call(() -> finished.await(nanos, TimeUnit.NANOSECONDS)));
      if (completing.stream().anyMatch(Completion::isExiting)) {
        endsTheJvm = true;
      }
    }
  }

  static boolean isExiting(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }

  @Override
  public int compareTo(Completion other) {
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
    if (isOfSettledEvent) {
      listWithExecutorOf(leaf);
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
      if (own != null && trigger == null && !future.isDone()) {
        own.leaves().forEach(this::prepare);
      }
    } finally {
      if (!posted.getAndSet(true)) {
        completer.post(this);
      }
    }
  }

  /** A timeline's future is listed with the executor that signals it, whose close then waits. */
  private void prepare(Leaf leaf) {
    reserve(leaf.failure());
    if (leaf instanceof LinePoint value) {
      value.signallers().forEach(this::listWithExecutorOf);
    }
  }

  /** Has the close of the executor that the leaf lies in wait for this, once it is due. */
  private void listWithExecutorOf(Leaf leaf) {
    FutureCompleter other = completerOf.apply(leaf.origin());
    if (other != null) {
      listWith(other);
    }
  }

  private void listWith(FutureCompleter other) {
    if (!other.unfinished.contains(this)) {
      listedIn.add(other); // First, in case the second runs out of memory.
      other.unfinished.add(this);
      if (isFinished()) {
        other.unlist(this);
      }
    }
  }

  /** Safe to repeat. */
  private void finish() {
    if (reservation != null) {
      reservation.giveUp();
    }
    if (order != null) {
      order.remove(this);
    }
    finished.countDown();
    // Whoever lists or registers this after the two looks below will find it finished.
    for (FutureCompleter other = listedIn.poll(); other != null; other = listedIn.poll()) {
      other.unlist(this);
    }
    cancel(registration);
    lastActions.clear();
    value = null;
    beforeUserCompletes = null;
    Point own = point;
    if (own != null && own.isOver()) {
      point = null;
      releaseFromDerivedFutures();
    }
  }

  boolean isFinished() {
    return finished.getCount() == 0;
  }
}
