package dev.fenceline.executor.scope;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.EventFuture;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.FutureFailure;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.RepeatableTask;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.event.Timeout;
import dev.fenceline.executor.failure.Causes;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request: its queues, its deadline, and what it owns.
 *
 * <pre>{@code
 * try (Scope<Runnable> scope = Scope.open(executor, "request")) {
 *   Buffer buffer = scope.own(pool.borrow());
 *   scope.newQueue(0).enqueue(() -> compute(buffer));
 *   scope.cancelAfter(Duration.ofMillis(50));
 *   return scope.finish(buffer::read);
 * }
 * }</pre>
 *
 * <p>A scope <em>stops</em> when one of its queues fails, its deadline passes, {@link #cancel} is
 * called, or its future is cancelled or completed from outside. All its queues are then cancelled,
 * and its future fails at once.
 *
 * <p>What it owns is closed exactly once, latest first. That waits until all the scope's work has
 * settled, which includes any stage that a queue waited for. It also waits until the caller, who
 * may be using it, has let go by {@link #finish}, {@link #close} or its own {@link #cancel}. If it
 * has stopped and the caller has let go, a scope that still owns something shows in the dump, holds
 * up a drain, and is logged after the executor's grace period.
 *
 * <p>Any thread may call any method. None waits for work, and each takes a lock briefly.
 *
 * @param <C> the device's command type
 */
public final class Scope<C> implements AutoCloseable {
  /*
   *   open --(finish or close)--> sealed --(all has settled, and what is owned is closed)--> over
   *
   * A stop can come at any time before "over", and only the first reason counts. The future stands on
   * a line, which is signalled at a stop or at the end. So whichever thread stops the scope, a helper
   * of the executor completes the future, and the timer's thread runs no user's code.
   *
   * Recording a reason allocates nothing. What follows a stop or a seal is repeated if it finds the
   * heap full, so the future still completes and each resource is still closed once.
   */

  private final WorkExecutor<C> executor;
  private final FutureCompleter completer;
  private final String name;
  private final OwnedResources owned = new OwnedResources();

  // These are made with the scope, since the heap may be full when they are due.
  private final Runnable stopQueues;
  private final Runnable closeQueuesAndConclude;

  /** Never held while a queue, a user's future or a user's code is called. */
  private final Object lock = new Object();

  // Guarded by the lock.
  private final List<Member> members = new ArrayList<>();
  private final List<Timeout> timers = new ArrayList<>();
  private Phase phase = Phase.OPEN;
  private boolean isFinishCalled;
  private @Nullable Line outcome;
  private @Nullable CompletableFuture<?> future;
  private @Nullable Throwable reason;
  private ReasonKind reasonKind = ReasonKind.DELIBERATE;
  private @Nullable Runnable computation;
  private @Nullable Point endOfWork;
  private @Nullable Runnable unlistCleanup;

  /** Whether a thread is concluding the scope, or has done so. */
  private boolean isConclusionTaken;

  /**
   * The thread that opened the scope, or last gave it a queue or a resource, writes itself here.
   */
  private volatile Thread preparer = Thread.currentThread();

  /** Set by a stopping thread once it has cancelled the queues, so that later ones need not. */
  private volatile boolean areQueuesCancelled;

  /**
   * What was thrown after a stop, until it is logged. The thread that finishes the scope writes it,
   * and then the one that concludes it.
   */
  private volatile @Nullable Throwable lateFailure;

  private enum Phase {
    OPEN,
    SEALED,
    OVER
  }

  private enum ReasonKind {
    /** A cancel, an abort or a deadline, which needs no log. */
    DELIBERATE,
    FAILURE_OF_A_QUEUE,
    /** What a user's code threw, which the future gets as the cause of its exception. */
    THROWN
  }

  private record Member(SoftwareQueue<?> queue, CompletableFuture<?> completion) {}

  private Scope(WorkExecutor<C> executor, String name) {
    this.executor = requireNonNull(executor, "executor is null");
    this.name = requireNonNull(name, "name is null");
    this.completer = ApiAccess.get().engineOf(executor).futures();
    this.stopQueues = new RepeatableTask(completer, this::cancelQueuesAndSignal);
    this.closeQueuesAndConclude =
        new RepeatableTask(completer, () -> concludeWhenOver(closeQueues()));
  }

  /**
   * Opens a scope, which must be finished or closed. It needs no thread.
   *
   * @param <C> the device's command type
   * @param executor runs its queues
   * @param name what messages call it and its queues
   * @return the open scope
   */
  public static <C> Scope<C> open(WorkExecutor<C> executor, String name) {
    return new Scope<>(executor, name);
  }

  /**
   * Opens a queue on the hardware queue that has the fewest. See {@link #newQueue(Consumer)}.
   *
   * @return the queue
   */
  public SoftwareQueue<C> newQueue() {
    return newQueue(options -> {});
  }

  /**
   * Opens a queue on the given hardware queue. See {@link #newQueue(Consumer)}.
   *
   * @param hardwareQueue the hardware queue's index, from 0
   * @return the queue
   * @throws IllegalArgumentException if there is no such hardware queue
   */
  public SoftwareQueue<C> newQueue(int hardwareQueue) {
    return newQueue(options -> options.hardwareQueue(hardwareQueue));
  }

  /**
   * Opens a queue that belongs to this scope. If the scope has stopped, the queue is cancelled. It
   * cannot be reset.
   *
   * @param options sets the queue's options, and must not open it
   * @return the queue
   * @throws IllegalStateException if the scope is finished or closed, or as {@link
   *     QueueBuilder#open} does
   */
  public SoftwareQueue<C> newQueue(Consumer<? super QueueBuilder<C>> options) {
    preparer = Thread.currentThread();
    QueueBuilder<C> builder = executor.queue(name);
    requireNonNull(options, "options is null").accept(builder);
    SoftwareQueue<C> queue = builder.open();
    // After a reset, the queue's last event would not cover the waits that a cancel had dropped.
    ApiAccess.get().partsOf(queue).control().forbidReset("it belongs to a scope: open a new scope");
    Member member = new Member(queue, queue.completion());
    boolean isOpen;
    boolean hasStopped;
    synchronized (lock) {
      isOpen = phase == Phase.OPEN;
      hasStopped = reason != null;
      if (isOpen) {
        members.add(member);
      }
    }
    if (!isOpen) {
      queue.closeAsync();
      throw refusal("queue");
    }
    if (hasStopped) {
      cancelWithTheReason(queue);
    }
    watch(member);
    return queue;
  }

  /**
   * Takes something to close once this scope is over. If that close throws, the others still
   * follow, and the future fails with it unless it has failed already.
   *
   * @param <R> its type
   * @param resource what to close
   * @return the same resource
   * @throws IllegalStateException if the scope is finished or closed; it still closes the resource,
   *     even one that it has closed before, which a pool may have lent anew
   */
  public <R extends AutoCloseable> R own(R resource) {
    requireNonNull(resource, "resource is null");
    preparer = Thread.currentThread();
    boolean isOpen;
    boolean isTaken;
    synchronized (lock) {
      isOpen = phase == Phase.OPEN;
      isTaken = owned.tryAdd(resource);
      listCleanupIfStopped();
    }
    if (isOpen) {
      return resource;
    }
    Throwable ofClose = isTaken ? null : OwnedResources.close(resource);
    IllegalStateException refusal = refusal("resource");
    if (ofClose != null) {
      refusal.addSuppressed(ofClose);
    }
    throw refusal;
  }

  /**
   * Stops the scope with a {@link TimeoutException}, unless it is over by then. Of several
   * deadlines the earliest counts. All scopes share the one timer thread of {@link
   * CompletableFuture}.
   *
   * @param timeout from now; one of zero or less has passed
   */
  public void cancelAfter(Duration timeout) {
    StackSpace.require();
    long nanos = TimeUnit.NANOSECONDS.convert(requireNonNull(timeout, "timeout is null"));
    Runnable expire =
        new RepeatableTask(completer, () -> stop(timedOut(timeout), ReasonKind.DELIBERATE));
    if (nanos <= 0) {
      expire.run();
      return;
    }
    Timeout timer = Timeout.after(nanos, expire);
    synchronized (lock) {
      if (phase != Phase.OVER && reason == null) {
        timers.add(timer);
        return;
      }
    }
    timer.cancel();
  }

  /**
   * Stops the scope, and cancels its future. On the thread that last gave the scope a queue or a
   * resource, it also does as {@link #close} does. Once the scope is over, it does nothing.
   */
  public void cancel() {
    StackSpace.require();
    Throwable cause = cancellation(" was cancelled");
    boolean isFirst = stop(cause, ReasonKind.DELIBERATE);
    if (Thread.currentThread() == preparer) {
      close();
    }
    CompletableFuture<?> own;
    synchronized (lock) {
      own = future;
    }
    if (isFirst && own != null) {
      own.completeExceptionally(cause); // So that the caller finds it cancelled.
    }
  }

  /**
   * Closes the scope's queues, and gives their work precedence over what is enqueued afterwards, as
   * {@link SoftwareQueue#fence} does. Once all of it has succeeded, this computes the result,
   * closes what the scope owns, and completes the future, in that order.
   *
   * <p>The future fails with a {@link CommandFailedException}, a {@link TimeoutException}, or what
   * the result throws. It keeps the rules of {@link Event#toCompletableFuture}. The result runs as
   * a continuation does: on a helper thread, or here if the work has ended already and this is not
   * a command.
   *
   * @param <T> the type of the result
   * @param result reads the result from what the work has left
   * @return the scope's future
   * @throws IllegalStateException if this has been called before
   */
  public <T extends @Nullable Object> CompletableFuture<T> finish(Callable<T> result) {
    requireNonNull(result, "result is null");
    StackSpace.require();
    synchronized (lock) {
      if (isFinishCalled) {
        throw refusal("result");
      }
      isFinishCalled = true;
      if (phase != Phase.OPEN) {
        return CompletableFuture.failedFuture(requireNonNull(reason));
      }
      phase = Phase.SEALED;
      listCleanupIfStopped();
    }
    try {
      return startFinishing(result);
    } catch (OutOfMemoryError full) {
      stop(full, ReasonKind.DELIBERATE);
      closeQueuesAndConclude.run();
      logReasonUnless(null);
      throw full;
    }
  }

  /**
   * Stops a scope that has not been finished, and has what it owns closed once its work has
   * settled. It does not wait for that. After {@link #finish} it does nothing.
   */
  @Override
  public void close() {
    StackSpace.require();
    synchronized (lock) {
      if (phase != Phase.OPEN) {
        return;
      }
      phase = Phase.SEALED;
      if (reason == null) {
        reason = cancellation(" was closed before it was finished");
      }
      listCleanupIfStopped();
    }
    stopQueues.run();
    closeQueuesAndConclude.run();
  }

  @Override
  public String toString() {
    return "scope " + Text.quote(name);
  }

  private <T extends @Nullable Object> CompletableFuture<T> startFinishing(Callable<T> result) {
    Ends ends = closeQueues();
    Point work = EventFuture.originOf(ends.settled);
    Line line =
        work == null
            ? Line.ofWork(toString(), SystemParker.INSTANCE)
            : Line.behind(toString(), work, SystemParker.INSTANCE);
    AtomicReference<T> value = new AtomicReference<>();
    Runnable compute = decorate(() -> call(result, value));
    synchronized (lock) {
      outcome = line;
      computation = compute;
    }
    concludeWhenOver(ends);
    signalIfDecided();
    CompletableFuture<T> made =
        completer.futureOf(line, value::get, this::failureOfFuture, this::beforeUserCompletes);
    synchronized (lock) {
      future = made;
    }
    AtomicReference<@Nullable Throwable> given = new AtomicReference<>();
    Runnable logReason = new RepeatableTask(completer, () -> logReasonUnless(given.get()));
    EventFuture.whenDone(
        made,
        (unused, failure) -> {
          given.set(failure);
          logReason.run();
        });
    return made;
  }

  private Ends closeQueues() {
    List<Member> all = members();
    List<Event> events = new ArrayList<>();
    for (Member member : all) {
      member.queue.fence();
      events.add(member.queue.closeAsync());
    }
    Event settled = Event.allOf(events).settled();
    synchronized (lock) {
      endOfWork = ApiAccess.get().pointOf(settled);
    }
    return new Ends(all, events, settled.toCompletableFuture());
  }

  /**
   * Call this under the lock, whenever the scope is sealed, stopped or given a resource. That is
   * before the queues are cancelled, so a drain finds either their work or the cleanup.
   */
  private void listCleanupIfStopped() {
    if (phase != Phase.SEALED || reason == null || unlistCleanup != null || owned.isEmpty()) {
      return;
    }
    try {
      unlistCleanup = ApiAccess.get().engineOf(executor).cleanups().add(toString(), this::obstacle);
    } catch (OutOfMemoryError noHeapOrThread) {
      // The stop itself matters more than its report, and must go on.
      MemoryReserve.FOR_CARRYING_ON.releaseFor(noHeapOrThread);
    }
  }

  private @Nullable Leaf obstacle() {
    Point end;
    synchronized (lock) {
      end = endOfWork;
    }
    return end == null ? null : end.firstIncomplete();
  }

  /** The queues' completions count too, since they carry the failures. */
  private void concludeWhenOver(Ends ends) {
    Runnable conclusion = new RepeatableTask(completer, () -> concludeOnce(ends));
    Runnable concludeOffTheDevice =
        new RepeatableTask(
            completer,
            () -> {
              if (Role.isService()) {
                completer.runAsContinuation(conclusion);
              } else {
                conclusion.run();
              }
            });
    AtomicInteger left = new AtomicInteger(ends.members.size() + 1);
    Runnable countDown =
        () -> {
          if (left.decrementAndGet() == 0) {
            concludeOffTheDevice.run();
          }
        };
    ends.members.forEach(member -> FutureCompleter.runAfter(member.completion, countDown));
    FutureCompleter.runAfter(ends.settled, countDown);
  }

  /** A seal that was repeated may call this twice. */
  private void concludeOnce(Ends ends) {
    synchronized (lock) {
      if (isConclusionTaken) {
        return;
      }
      isConclusionTaken = true;
    }
    try {
      conclude(ends);
    } catch (OutOfMemoryError full) {
      synchronized (lock) {
        isConclusionTaken = false;
      }
      throw full;
    }
  }

  private void conclude(Ends ends) {
    ends.members.forEach(this::watch); // They are done, so this looks at each here and now.
    computeUnlessStopped();
    do {
      logLateFailure();
    } while (closeLatestResource());
    synchronized (lock) {
      phase = Phase.OVER;
      members.clear();
      endOfWork = null;
      if (unlistCleanup != null) {
        unlistCleanup.run();
      }
    }
    cancelTimers();
    signalIfDecided();
    if (reason() != null) {
      ends.events.forEach(this::logUnlessReported);
    }
  }

  private void computeUnlessStopped() {
    Runnable compute;
    synchronized (lock) {
      compute = reason == null ? computation : null;
      computation = null;
    }
    try {
      if (compute != null) {
        compute.run();
      }
    } catch (RuntimeException | Error thrown) {
      stopOrKeepForLog(thrown);
    }
  }

  /** Returns false if none was left. */
  private boolean closeLatestResource() {
    AutoCloseable resource = takeResource();
    Throwable thrown = resource == null ? null : OwnedResources.close(resource);
    if (thrown != null) {
      stopOrKeepForLog(thrown);
    }
    return resource != null;
  }

  private @Nullable AutoCloseable takeResource() {
    synchronized (lock) {
      return owned.takeLatest();
    }
  }

  /** Returns whether this is the scope's first reason to stop. */
  private boolean stop(Throwable cause, ReasonKind kind) {
    boolean isFirst;
    synchronized (lock) {
      if (phase == Phase.OVER) {
        return false;
      }
      isFirst = reason == null;
      if (isFirst) {
        reason = cause;
        reasonKind = kind;
        listCleanupIfStopped();
      }
    }
    stopQueues.run();
    return isFirst;
  }

  private void watch(Member member) {
    QueueState<?> state = ApiAccess.get().partsOf(member.queue).control().state;
    EventFuture.whenDone(
        member.completion,
        (value, failure) -> {
          if (failure != null) {
            boolean isDeliberate =
                state.isStoppedDeliberatelyBy(state.latestEpoch(), failure.getCause());
            stop(failure, isDeliberate ? ReasonKind.DELIBERATE : ReasonKind.FAILURE_OF_A_QUEUE);
          }
        });
  }

  /** The log is left to the conclusion's next step, which is repeated if the heap is full. */
  private void stopOrKeepForLog(Throwable thrown) {
    if (!stop(thrown, ReasonKind.THROWN)) {
      logLateFailure();
      lateFailure = thrown;
    }
  }

  private void logLateFailure() {
    Throwable thrown = lateFailure;
    if (thrown != null) {
      Log.warn(this + " had stopped already when this was thrown", thrown);
      lateFailure = null;
    }
  }

  /** The queues stop first, so that whoever finds the future done can rely on that. */
  private void beforeUserCompletes() {
    Throwable known = reason();
    stop(known != null ? known : cancellation(" had its future completed"), ReasonKind.DELIBERATE);
  }

  private void signalIfDecided() {
    Line line;
    synchronized (lock) {
      line = phase == Phase.OVER || reason != null ? outcome : null;
    }
    if (line != null) {
      line.signal(1);
    }
  }

  private @Nullable Throwable reason() {
    synchronized (lock) {
      return reason;
    }
  }

  /** If the future refuses this, {@link #logReasonUnless} logs it. */
  private @Nullable FutureFailure failureOfFuture() {
    synchronized (lock) {
      if (reason == null) {
        return null;
      }
      Throwable exception = reasonKind == ReasonKind.THROWN ? Causes.wrap(reason) : reason;
      return new FutureFailure(exception, /* needsLog= */ false);
    }
  }

  private void cancelQueuesAndSignal() {
    if (!areQueuesCancelled) {
      members().forEach(member -> cancelWithTheReason(member.queue));
      areQueuesCancelled = true;
      cancelTimers();
    }
    signalIfDecided();
  }

  /** A thread that is still adding work never gets the future, so its exception tells why. */
  private void cancelWithTheReason(SoftwareQueue<?> queue) {
    Throwable why = reason();
    if (why != null && why.getCause() instanceof Stopped ofAnotherScope) {
      // Otherwise the chain of causes would grow with each scope that the stop passes through.
      why = ofAnotherScope.getCause();
    }
    ApiAccess.get().partsOf(queue).control().cancel(new Stopped(this + " has stopped", why));
  }

  private void cancelTimers() {
    List<Timeout> all;
    synchronized (lock) {
      all = List.copyOf(timers);
      timers.clear();
    }
    all.forEach(Timeout::cancel);
  }

  /** The scope has collected its queues' failures, so their executor will not log them. */
  @SuppressWarnings("ReferenceEquality")
  private void logUnlessReported(Event end) {
    CommandFailedException failure = end.failure().orElse(null);
    if (failure == null
        || requireNonNull(ApiAccess.get().pointOf(end).failure()).fault().isDeliberate()) {
      return;
    }
    synchronized (lock) {
      if (isFinishCalled && requireNonNull(reason).getCause() == failure.getCause()) {
        return;
      }
    }
    logUnreported(failure);
  }

  /** The user may have completed the future just after a failure had stopped the scope. */
  @SuppressWarnings("ReferenceEquality")
  private void logReasonUnless(@Nullable Throwable given) {
    Throwable own;
    synchronized (lock) {
      own = reasonKind == ReasonKind.DELIBERATE ? null : reason;
    }
    if (own != null && own != given && (given == null || own != given.getCause())) {
      logUnreported(own);
    }
  }

  private void logUnreported(Throwable failure) {
    Log.warn(this + " had a failure that its future does not report", failure);
  }

  private List<Member> members() {
    synchronized (lock) {
      return List.copyOf(members);
    }
  }

  private Runnable decorate(Runnable task) {
    try {
      return completer.decorate(task);
    } catch (RuntimeException | Error thrown) {
      stopOrKeepForLog(thrown);
      return task;
    }
  }

  private <T extends @Nullable Object> void call(Callable<T> result, AtomicReference<T> value) {
    try {
      value.set(result.call());
    } catch (Exception thrown) {
      stopOrKeepForLog(thrown);
    }
  }

  /** On a full heap the error itself is the reason, since the stop matters more than its text. */
  private Throwable cancellation(String what) {
    try {
      return new CancellationException(this + what);
    } catch (OutOfMemoryError full) {
      return full;
    }
  }

  private TimeoutException timedOut(Duration timeout) {
    return new TimeoutException("%s did not finish within %s".formatted(this, timeout));
  }

  private IllegalStateException refusal(String what) {
    return new IllegalStateException(
        "%s is finished or closed, and takes no further %s: open another".formatted(this, what));
  }

  /** The closed queues, their final events, and the future of all those having settled. */
  private record Ends(List<Member> members, List<Event> events, CompletableFuture<?> settled) {}

  /** What a stopped scope's queues are cancelled with. Its cause is the scope's reason. */
  private static final class Stopped extends CancellationException {
    private static final long serialVersionUID = 1L;

    Stopped(String message, @Nullable Throwable reason) {
      super(message);
      initCause(reason);
    }
  }
}
