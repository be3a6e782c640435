package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Causes;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.SystemParker;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of an event or a command, or one that is derived from it. It keeps the rules for
 * blocking that {@code synchronize} has, and keeps continuations off worker and device threads.
 *
 * <p>A {@link CompletableFuture} runs continuations on the thread that completes it, and also on
 * any that was waiting for it. So a thread waits for a stand-in, and a device thread has a helper
 * make its call to complete one.
 */
public sealed class EventFuture<T extends @Nullable Object> extends AsyncTrackingFuture<T>
    permits DecoratingFuture {
  private static final VarHandle CLAIMED =
      Handles.of(MethodHandles.lookup(), "claimed", boolean.class);
  private static final VarHandle DONE =
      Handles.of(MethodHandles.lookup(), "done", CompletableFuture.class);
  private static final String REMEDY = "use waitFor, a callback, or a continuation such as thenRun";
  private static final Spin YIELD = Spin.thenYield(0, 200_000);

  /** Set by the first service thread that tries to complete this. */
  @SuppressWarnings("unused")
  private volatile boolean claimed;

  /** Set by the first thread that blocks on this. */
  private volatile @Nullable CompletableFuture<Boolean> done;

  EventFuture(FutureContext context) {
    super(context);
  }

  /** Attaches a continuation of the library's own, which no user's decorator can hinder. */
  public static void whenDone(
      CompletionStage<?> stage, BiConsumer<@Nullable Object, @Nullable Throwable> action) {
    if (stage instanceof EventFuture<?> future) {
      future.whenDoneUndecorated(action);
    } else {
      stage.whenComplete(action);
    }
  }

  /** The point of the event that a stage follows, or null if it is not ours or that is over. */
  public static @Nullable Point originOf(CompletionStage<?> stage) {
    return stage instanceof EventFuture<?> future ? future.context.point() : null;
  }

  /**
   * Attaches a continuation that must not wait behind a user's. The newest continuation runs first,
   * so an event's own future attaches it again as it completes. It must be safe to run twice.
   */
  public static void attachFirst(CompletionStage<?> stage, Runnable attach) {
    attach.run();
    if (stage instanceof EventFuture<?> future && future.context instanceof FutureSource source) {
      source.beforeCompleting(attach);
    }
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return context.completer().newFuture(context.forDerived());
  }

  @Override
  public CompletionStage<T> minimalCompletionStage() {
    return MinimalStage.of(copy());
  }

  @Override
  public T join() {
    if (mustBlock("join()", Deadline.NEVER)) {
      try {
        doneSignal().join();
      } finally {
        Role.noteWaitEnded();
      }
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    if (mustBlock("get()", Deadline.NEVER)) {
      try {
        doneSignal().get();
      } finally {
        Role.noteWaitEnded();
      }
    }
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    Deadline deadline = Deadline.afterNanos(unit.toNanos(timeout));
    if (!deadline.isImmediate() && mustBlock("get()", deadline)) {
      try {
        doneSignal().get(timeout, unit);
      } finally {
        Role.noteWaitEnded();
      }
    }
    if (!isDone()) {
      throw new TimeoutException();
    }
    return super.get();
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return completeBy(() -> super.cancel(mayInterruptIfRunning), this::isCancelled)
        || isCancelled();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean complete(T value) {
    return completeBy(
        () -> super.complete(value), () -> !isCompletedExceptionally() && super.join() == value);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean completeExceptionally(Throwable thrown) {
    requireNonNull(thrown, "thrown is null");
    return completeBy(() -> super.completeExceptionally(thrown), () -> failureNow() == thrown);
  }

  /** The JDK's own task bypasses {@link #complete}, so the work would not be cancelled. */
  @Override
  public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
    if (!isEventsOwn()) {
      return super.completeAsync(supplier, executor);
    }
    requireNonNull(supplier, "supplier is null");
    executor.execute(
        () -> {
          try {
            if (!isDone()) {
              complete(supplier.get());
            }
          } catch (Throwable thrown) {
            completeExceptionally(Causes.wrap(thrown));
          }
        });
    return this;
  }

  @Override
  public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
    return unlessDoneWithin(timeout, unit, () -> completeExceptionally(new TimeoutException()));
  }

  @Override
  public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
    return unlessDoneWithin(timeout, unit, () -> complete(value));
  }

  @Override
  public void obtrudeValue(T value) {
    BlockingRules.requireAllowed("obtrudeValue()", "use complete()");
    complete(value); // It cancels the command or the scope, unless the future is done.
    super.obtrudeValue(value);
  }

  @Override
  public void obtrudeException(Throwable thrown) {
    BlockingRules.requireAllowed("obtrudeException()", "use completeExceptionally()");
    completeExceptionally(thrown);
    super.obtrudeException(thrown);
  }

  /** The library's own completion of a source's future. */
  @SuppressWarnings("NullAway") // Only a future of a nullable type is given null.
  boolean completeWith(@Nullable T value, @Nullable Throwable failure) {
    return failure == null ? super.complete(value) : super.completeExceptionally(failure);
  }

  /** What it has failed with, or null. Unlike {@code getNow}, this calls no {@code toString}. */
  @Nullable Throwable failureNow() {
    return isCompletedExceptionally() ? super.handle((value, thrown) -> thrown).getNow(null) : null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The library's continuations do not throw.
  private void whenDoneUndecorated(BiConsumer<@Nullable Object, @Nullable Throwable> action) {
    super.whenComplete(action);
  }

  /** Continuations may block, and so must not run on the one timer thread that the JVM shares. */
  private CompletableFuture<T> unlessDoneWithin(long timeout, TimeUnit unit, Runnable completion) {
    requireNonNull(unit, "unit is null");
    if (!isDone()) {
      Timeout timer =
          Timeout.after(
              unit.toNanos(timeout),
              () -> FutureCompleter.runOnACommonHelper(() -> runAsContinuation(completion)));
      whenDoneUndecorated((value, thrown) -> timer.cancel());
    }
    return this;
  }

  /** A helper completes this future for its user through this, so that a close waits for it. */
  private void runAsContinuation(Runnable call) {
    if (context instanceof Completion) {
      call.run(); // Its own completion is listed already.
    } else {
      Completion.runAsContinuation(context.completer(), context.kind(), call);
    }
  }

  private boolean isEventsOwn() {
    return context instanceof FutureSource;
  }

  /**
   * Makes a user's call that completes this future, and returns whether it did.
   *
   * @param hasItsOutcome tells that of a future that is done, for a call that a helper has made
   */
  private boolean completeBy(BooleanSupplier call, BooleanSupplier hasItsOutcome) {
    StackSpace.require();
    BooleanSupplier whole = () -> stopWorkAndComplete(call, hasItsOutcome);
    // The call is listed before it stops the work, so a close finds either the work or the call.
    return isEventsOwn() ? context.runContinuations(whole) : whole.getAsBoolean();
  }

  private boolean stopWorkAndComplete(BooleanSupplier call, BooleanSupplier hasItsOutcome) {
    boolean mayBeMadeForUs =
        !isDone() && context instanceof FutureSource source && source.beforeUserCompletes(call);
    BooleanSupplier tracked =
        context instanceof FutureSource source
            ? () -> completeAfterLastActions(source, call)
            : call;
    if (!Role.isService()) {
      return tracked.getAsBoolean() || (mayBeMadeForUs && hasItsOutcome.getAsBoolean());
    }
    if (isDone()) {
      return mayBeMadeForUs && hasItsOutcome.getAsBoolean();
    }
    context
        .completer()
        .relay
        .execute(
            () ->
                runAsContinuation(
                    () -> {
                      boolean unused = tracked.getAsBoolean();
                    }));
    boolean isFirst = !(boolean) CLAIMED.getAndSet((EventFuture<?>) this, true);
    pollUntilDone(Deadline.NEVER);
    return isFirst && hasItsOutcome.getAsBoolean();
  }

  private static boolean completeAfterLastActions(FutureSource source, BooleanSupplier call) {
    return source.runContinuations(
        () -> {
          source.runLastActions();
          return call.getAsBoolean();
        });
  }

  /**
   * Refuses a wait that could never end. A service thread may wait for the future of a complete
   * event, which needs only a helper, and does so here.
   */
  private boolean mustBlock(String call, Deadline deadline) {
    if (isDone()) {
      return false;
    }
    Point point = context.point();
    if (Role.isService() && context instanceof FutureSource source && source.isEventComplete()) {
      pollUntilDone(deadline);
      return false;
    }
    BlockingRules.requireAllowed(call, REMEDY);
    if (point != null) {
      BlockingRules.requireAhead(point, call, BlockingRules.IN_A_CALLBACK);
      Role.noteParkedFor(point);
      if (deadline == Deadline.NEVER) {
        Role.noteBlockedOn(Line.ofStage("a future", point, SystemParker.INSTANCE).at(1));
      }
    }
    return true;
  }

  /** A plain future that completes with this one, and has no user's continuation. */
  private CompletableFuture<Boolean> doneSignal() {
    CompletableFuture<Boolean> made = new CompletableFuture<>();
    if (!DONE.compareAndSet((EventFuture<?>) this, (CompletableFuture<?>) null, made)) {
      return requireNonNull(done);
    }
    // Attaching can run other continuations, if the future completes just then.
    context.runContinuations(
        () -> {
          whenDoneUndecorated((value, thrown) -> made.complete(true));
          return true;
        });
    return made;
  }

  private void pollUntilDone(Deadline deadline) {
    SystemParker.INSTANCE.spinUntil(this::isDone, YIELD, deadline.remainingNanos());
    while (!isDone() && !deadline.hasPassed()) {
      Awaiter.pause(SystemParker.INSTANCE, this);
    }
  }
}
