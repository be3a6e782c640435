package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The point at which a leaf has settled, and all the {@link CoveredWork} that it left behind is
 * over. It never fails. It registers nowhere: whoever waits takes the leaves that it gives, one at
 * a time.
 */
final class SettledPoint implements Point {
  private final Leaf leaf;

  /**
   * Set by any thread that finds all the work over, and pairs with the load of a later one. A
   * signal that is promised to a failed timeline after that cannot undo it.
   */
  private volatile boolean reached;

  SettledPoint(Leaf leaf) {
    this.leaf = leaf.ignoringFailure();
  }

  @Override
  public boolean isSettled() {
    return findUnsettled() == null;
  }

  @Override
  public boolean isComplete() {
    return isSettled();
  }

  @Override
  public @Nullable Failure failure() {
    return null;
  }

  @Override
  public Point settled() {
    return this;
  }

  @Override
  public List<Leaf> leaves() {
    return List.of(leaf);
  }

  /** Only the leaf that is next in the way is tested. */
  @Override
  public @Nullable Leaf firstUnsettled(Predicate<Leaf> test) {
    for (Leaf found = findUnsettled(); found != null; found = findUnsettled()) {
      if (test.test(found)) {
        return found;
      }
      if (!found.isSettled()) {
        break;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return leaf.toString();
  }

  private @Nullable Leaf findUnsettled() {
    if (reached) {
      return null;
    }
    if (!leaf.isSettled()) {
      return leaf;
    }
    Leaf found =
        leaf.workLeftBehind()
            .map(CoveredWork::findUnsettled)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (found == null) {
      reached = true;
    }
    return found;
  }
}
