package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Link;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link EventFuture} that the library completes stands for.
 *
 * <p>A failure is <em>reserved</em> for the future as soon as it is known, or a close could throw
 * it while it is on its way. The future's user or the watchdog may then complete the future first,
 * so each reserved failure that nobody has been given is logged once the future is done.
 */
public abstract class FutureSource extends Link implements FutureContext {
  private static final VarHandle OWED = Handles.of(MethodHandles.lookup(), "owed", Owed.class);

  private static final VarHandle USERS_CALL =
      Handles.of(MethodHandles.lookup(), "usersCall", BooleanSupplier.class);

  private static final VarHandle DERIVED =
      Handles.of(MethodHandles.lookup(), "derived", DerivedContext.class);

  final FutureCompleter completer;

  /** Set by the first thread that derives a future. Each such thread then loads {@code isOver}. */
  private volatile @Nullable DerivedContext derived;

  /** Set by the thread that lets go of the point, which then loads {@code derived}. */
  private volatile boolean isOver;

  /**
   * The failures that the future must report or log. Any thread adds one, and then looks whether
   * the future is done. That pairs with the load of a thread that has completed it, which removes
   * them.
   */
  private volatile @Nullable Owed owed;

  /**
   * The call with which a user is making the future done, if that stops its work. The first such
   * thread sets it before it stops anything, which pairs with the loads of the device and helpers.
   */
  private volatile @Nullable BooleanSupplier usersCall;

  FutureSource(FutureCompleter completer) {
    this.completer = completer;
  }

  @Override
  public final FutureCompleter completer() {
    return completer;
  }

  @Override
  public Completion.Kind kind() {
    return Completion.Kind.AFTER_WORK;
  }

  @Override
  public abstract @Nullable Point point();

  @Override
  public final FutureContext forDerived() {
    if (derived == null) {
      DERIVED.compareAndSet(this, (DerivedContext) null, new DerivedContext(this));
    }
    DerivedContext context = requireNonNull(derived);
    if (isOver) {
      context.releaseSource();
    }
    return context;
  }

  /** Call this once {@link #point} is null. */
  protected final void releaseFromDerivedFutures() {
    isOver = true;
    DerivedContext context = derived;
    if (context != null) {
      context.releaseSource();
    }
  }

  /** The future that the library completes. */
  abstract EventFuture<?> ownFuture();

  /**
   * Runs just before a user's call cancels or completes that future. Returns true if a helper may
   * make that call first, on the user's behalf.
   */
  abstract boolean beforeUserCompletes(BooleanSupplier call);

  /** Returns false if another call was first. */
  final boolean tryNoteUsersCall(BooleanSupplier call) {
    return USERS_CALL.compareAndSet(this, (BooleanSupplier) null, call);
  }

  final boolean hasUsersCall() {
    return usersCall != null;
  }

  @Override
  public boolean runContinuations(BooleanSupplier completion) {
    return completion.getAsBoolean();
  }

  /** The action may be run just before the future completes, with its event or by its user. */
  void beforeCompleting(Runnable action) {}

  /** Runs those actions, on a thread that may run continuations. */
  void runLastActions() {}

  final boolean isEventComplete() {
    Point own = point();
    return own == null || own.isComplete();
  }

  /**
   * Any thread, and lock-free. Does nothing if the failure is claimed or counted, or the future is
   * done.
   */
  protected final void reserve(@Nullable Failure failure) {
    if (failure == null
        || failure.fault().isClaimed()
        || failure.fault().isCounted()
        || ownFuture().isDone()) {
      return;
    }
    owe(failure);
    if (!ownFuture().isDone()) {
      failure.fault().reserve();
    }
  }

  /** For a failure that no close knows of. Call this before the future is listed for a helper. */
  protected final void owe(Failure failure) {
    Runnable report = new RepeatableTask(completer, () -> collectOrLog(failure));
    Owed seen;
    do {
      seen = owed;
    } while (!OWED.compareAndSet(this, seen, new Owed(report, seen)));
  }

  /** Call this once the future is done, on a thread that a log handler may block. */
  final void logUndelivered() {
    for (Owed first = owed; first != null; first = owed) {
      first.report.run();
      OWED.compareAndSet(this, first, first.next); // Last, so that a retry still finds it.
    }
  }

  /**
   * Gives the future an outcome, and logs a failure that it refuses and does not have already. A
   * user's call comes first, since the work may have been stopped for it.
   */
  @SuppressWarnings("unchecked") // A future is given only a value of its own type.
  protected final void giveOutcome(@Nullable Object value, @Nullable FutureFailure failure) {
    // This is made first, since a future that has refused a failure is not offered it again.
    Runnable log =
        failure == null || !failure.needsLog()
            ? null
            : new RepeatableTask(completer, () -> logUnlessGiven(failure.exception()));
    BooleanSupplier call = usersCall;
    if (call != null) {
      boolean unused = call.getAsBoolean();
    }
    EventFuture<@Nullable Object> future = (EventFuture<@Nullable Object>) ownFuture();
    if (!future.completeWith(value, failure == null ? null : failure.exception()) && log != null) {
      log.run();
    }
  }

  private void collectOrLog(Failure failure) {
    Fault fault = failure.fault();
    if (hasFailedWith(fault.cause())) {
      fault.collect();
    } else {
      fault.logIfUndelivered(
          () -> logUnreported("that " + failure.describeOrigin(), fault.cause()));
    }
  }

  private void logUnlessGiven(Throwable exception) {
    if (!hasFailedWith(requireNonNullElse(exception.getCause(), exception))) {
      logUnreported("this", exception);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean hasFailedWith(Throwable cause) {
    Throwable given = ownFuture().failureNow();
    return given != null && (given == cause || given.getCause() == cause);
  }

  private static void logUnreported(String what, Throwable failure) {
    Log.warn("a future was cancelled or completed before it could report " + what, failure);
  }

  /** The report is made with the failure, since the heap may be full by the time that it is due. */
  private record Owed(Runnable report, @Nullable Owed next) {}
}
