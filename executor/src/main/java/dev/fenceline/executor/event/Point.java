package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.UnreportedFailures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an event stands for. It never changes, and neither does its outcome once it is complete. It
 * normally completes as it settles, and sooner only in failure. As a condition, it is true when
 * complete.
 */
public interface Point extends BooleanSupplier {
  /**
   * Whether its counters have reached it. Nothing that it covers can then still run, except for the
   * {@link CoveredWork} that a failure has left behind.
   */
  boolean isSettled();

  boolean isComplete();

  /** Final once the point is complete. Until then, null only means that nothing has failed yet. */
  @Nullable Failure failure();

  /** The point at which nothing that this one covers can still run. It never fails. */
  Point settled();

  /** Whether nothing that it covers can still run. */
  default boolean isOver() {
    return settled().isSettled();
  }

  /** The points that this one combines, none of which combines others. */
  default List<Point> parts() {
    return List.of(this);
  }

  /** Tells the current thread the outcome of a complete point, as a barrier. */
  default void throwIfFailed(ExceptionFactory<?> exceptions) {
    RuntimeException first =
        failure() == null ? null : collectFailures(UnaryOperator.identity(), exceptions);
    if (first != null) {
      throw first;
    }
  }

  /**
   * Returns the first failure, as it is seen through a view, with those of other faults suppressed.
   * Returns null if there is none.
   */
  default <X extends RuntimeException> @Nullable X collectFailures(
      UnaryOperator<Failure> view, ExceptionFactory<X> exceptions) {
    Map<Fault, X> byFault = new LinkedHashMap<>();
    for (Leaf leaf : leaves()) {
      Failure failure = leaf.failure();
      if (failure != null) {
        byFault.putIfAbsent(failure.fault(), leaf.collect(view.apply(failure), exceptions));
      }
    }
    return UnreportedFailures.firstOf(List.copyOf(byFault.values()));
  }

  /** The points on single counters that this one consists of. */
  List<Leaf> leaves();

  /** The first leaf that has not settled and passes a test, or null. */
  @Nullable Leaf firstUnsettled(Predicate<Leaf> test);

  default @Nullable Leaf firstIncomplete(Predicate<Leaf> test) {
    return firstUnsettled(leaf -> !leaf.isComplete() && test.test(leaf));
  }

  default @Nullable Leaf firstIncomplete() {
    return firstIncomplete(leaf -> true);
  }

  @Override
  default boolean getAsBoolean() {
    return isComplete();
  }
}
