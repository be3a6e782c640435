package dev.fenceline.executor.point;

import dev.fenceline.executor.failure.Failure;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an event stands for. It never changes, and neither does its outcome once it is complete. It
 * normally completes as it settles, and sooner only in failure. As a condition, it is true when
 * complete.
 */
public interface Point extends BooleanSupplier {
  /** Whether nothing that it covers can still run. */
  boolean isSettled();

  boolean isComplete();

  /** Final once the point is complete. Until then, null only means that nothing has failed yet. */
  @Nullable Failure failure();

  /** The same point, completing only as it settles, and never in failure. */
  Point ignoringFailure();

  /** Tells the current thread the outcome of a complete point. */
  void throwIfFailed();

  /** The points on single counters that this one consists of. */
  List<Leaf> leaves();

  /** The first leaf that has not settled and passes a test, or null. */
  @Nullable Leaf firstUnsettled(Predicate<Leaf> test);

  default @Nullable Leaf firstIncomplete() {
    return firstUnsettled(leaf -> !leaf.isComplete());
  }

  @Override
  default boolean getAsBoolean() {
    return isComplete();
  }
}
