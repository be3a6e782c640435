package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.SystemParker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An event's future, or one that is derived from it. It keeps the rules for blocking that {@code
 * synchronize} has, and keeps continuations off worker and device threads.
 *
 * <p>A {@link CompletableFuture} runs continuations on the thread that completes it, and also on
 * any that was waiting for it. So a thread waits for a stand-in, and a device thread has a helper
 * make its call to complete one.
 */
public final class EventFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private static final String REMEDY = "use waitFor, a callback, or a continuation such as thenRun";
  private static final Spin YIELD = Spin.thenYield(0, 200_000);

  private final Completion completion;

  /** Set by the first service thread that tries to complete this. */
  private final AtomicBoolean claimed = new AtomicBoolean();

  /** Set by the first thread that blocks on this. */
  private final AtomicReference<@Nullable CompletableFuture<Boolean>> done =
      new AtomicReference<>();

  EventFuture(Completion completion) {
    this.completion = completion;
  }

  /** The point of the event that a stage follows, or null if it is not ours or that is over. */
  public static @Nullable Point originOf(CompletionStage<?> stage) {
    return stage instanceof EventFuture<?> future ? future.completion.point() : null;
  }

  /**
   * Attaches a continuation that must not wait behind a user's. The newest continuation runs first,
   * so an event's own future attaches it again as it completes. It must be safe to run twice.
   */
  public static void attachFirst(CompletionStage<?> stage, Runnable attach) {
    attach.run();
    if (stage instanceof EventFuture<?> future && future.isEventsOwn()) {
      future.completion.beforeCompleting(attach);
    }
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new EventFuture<>(completion);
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
  public boolean completeExceptionally(Throwable thrown) {
    requireNonNull(thrown, "thrown is null");
    return completeBy(() -> super.completeExceptionally(thrown), this::isCompletedExceptionally);
  }

  @Override
  public void obtrudeValue(T value) {
    BlockingRules.requireAllowed("obtrudeValue()", "use complete()");
    super.obtrudeValue(value);
  }

  @Override
  public void obtrudeException(Throwable thrown) {
    BlockingRules.requireAllowed("obtrudeException()", "use completeExceptionally()");
    super.obtrudeException(thrown);
  }

  /** The library's own completion of an event's future. */
  @SuppressWarnings("NullAway") // The value of a future of Void is null.
  boolean completeWith(@Nullable Throwable failure) {
    return failure == null ? super.complete(null) : super.completeExceptionally(failure);
  }

  private boolean isEventsOwn() {
    return completion.future == this;
  }

  /**
   * Makes a user's call that completes this future, and returns whether it did.
   *
   * @param hasItsOutcome tells that of a future that is done, for a call that a helper has made
   */
  private boolean completeBy(BooleanSupplier call, BooleanSupplier hasItsOutcome) {
    StackSpace.require();
    BooleanSupplier tracked = isEventsOwn() ? () -> completion.runContinuations(call) : call;
    if (!Role.isService()) {
      return tracked.getAsBoolean();
    }
    if (isDone()) {
      return false;
    }
    completion.completer.relay.execute(
        () -> {
          boolean unused = tracked.getAsBoolean();
        });
    boolean isFirst = !claimed.getAndSet(true);
    pollUntilDone(Deadline.NEVER);
    return isFirst && hasItsOutcome.getAsBoolean();
  }

  /**
   * Refuses a wait that could never end. A service thread may wait for the future of a complete
   * event, which needs only a helper, and does so here.
   */
  private boolean mustBlock(String call, Deadline deadline) {
    if (isDone()) {
      return false;
    }
    Point point = completion.point();
    if (Role.isService() && isEventsOwn() && completion.isEventComplete()) {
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
  @SuppressWarnings("FutureReturnValueIgnored") // That continuation cannot fail.
  private CompletableFuture<Boolean> doneSignal() {
    CompletableFuture<Boolean> made = new CompletableFuture<>();
    CompletableFuture<Boolean> earlier = done.compareAndExchange(null, made);
    if (earlier != null) {
      return earlier;
    }
    // Attaching can run other continuations, if the future completes just then.
    completion.runContinuations(
        () -> whenComplete((value, thrown) -> made.complete(true)).isDone());
    return made;
  }

  private void pollUntilDone(Deadline deadline) {
    SystemParker.INSTANCE.spinUntil(this::isDone, YIELD, deadline.remainingNanos());
    while (!isDone() && !deadline.hasPassed()) {
      Awaiter.pause(SystemParker.INSTANCE, this);
    }
  }
}
