package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.trace.Awaitable;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Waiter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A point on one rising counter. An action that is registered here must neither block nor throw.
 */
public interface Leaf extends Point, Awaitable {
  /** True from just before the leaf is seen to settle. */
  boolean isSettling();

  /** The action has run, at least once, before anybody sees the leaf settled. */
  Waiter whenSettling(Runnable action);

  Waiter whenSettled(Runnable action);

  Waiter whenComplete(Runnable action);

  /** Whether something may be running until it settles. A timeline is only a number. */
  boolean coversWork();

  /** False if it completes only as it settles, and never in failure. */
  boolean mayFail();

  /** Whether its queue has unsettled slots that are skipped, or will skip its next ones. */
  default boolean isSkipping() {
    return false;
  }

  /** Whether its commands run only on the current thread, in turns that this thread has to give. */
  default boolean isRunByCurrentThread() {
    return false;
  }

  /** The same leaf, completing only as it settles, and never in failure. */
  Leaf ignoringFailure();

  /** The work that it covers and does not wait for. For a queue, final once it has settled. */
  Stream<CoveredWork> workLeftBehind();

  /** Reads what this leaf depends on, and any other with the same {@link #dependencyKey}. */
  Dependency.Reader dependencies();

  /** Equal for leaves whose dependencies differ only in how far they go. */
  Object dependencyKey();

  /** Holds the order of the futures of its queue or timeline, once that has had one. */
  AtomicReference<@Nullable Object> futureOrder();

  /** The leaf that has to complete first, if this one stands for a future of ours, or else this. */
  default Leaf origin() {
    return this;
  }

  @Override
  default Point settled() {
    return new SettledPoint(this);
  }

  /** How a thread waits for this. */
  Parker parker();

  /** Whether a waiter that spins would take a core from the work that it waits for. */
  default boolean isDelayedBySpinning() {
    return false;
  }

  /** Makes the exception for this leaf's failure, and notes that the current thread knows. */
  <X extends RuntimeException> X collect(Failure failure, ExceptionFactory<X> exceptions);

  @Override
  default List<Leaf> leaves() {
    return List.of(this);
  }

  @Override
  default @Nullable Leaf firstUnsettled(Predicate<Leaf> test) {
    return !isSettled() && test.test(this) ? this : null;
  }

  @Override
  default @Nullable Leaf firstIncomplete(Predicate<Leaf> test) {
    return !isComplete() && test.test(this) ? this : null;
  }
}
