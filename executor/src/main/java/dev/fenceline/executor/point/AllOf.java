package dev.fenceline.executor.point;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Several leaves as one point. It registers nowhere: whoever waits takes them one at a time. */
public final class AllOf implements Point {
  private static final int NAMED_LEAVES = 4;

  private final List<Leaf> leaves;

  /**
   * The leaves before this one have settled. Any thread writes it, which passes on what it has seen
   * of them. A late write may lower it, which only costs another look.
   */
  private volatile int settledCount;

  /** Leaves out what has succeeded and what repeats, so that nesting in a loop does not grow. */
  public AllOf(Stream<? extends Point> parts) {
    leaves =
        parts
            .flatMap(part -> part.leaves().stream())
            .filter(leaf -> !leaf.isSettled() || leaf.failure() != null)
            .distinct()
            .toList();
  }

  @Override
  public boolean isSettled() {
    return firstUnsettled(leaf -> true) == null;
  }

  @Override
  public boolean isComplete() {
    return firstIncomplete() == null;
  }

  @Override
  public @Nullable Failure failure() {
    return leaves.stream().map(Leaf::failure).filter(Objects::nonNull).findFirst().orElse(null);
  }

  @Override
  public Point ignoringFailure() {
    return new AllOf(leaves.stream().map(Leaf::ignoringFailure));
  }

  @Override
  public List<Leaf> leaves() {
    return leaves;
  }

  @Override
  public @Nullable Leaf firstUnsettled(Predicate<Leaf> test) {
    int index = settledCount;
    while (index < leaves.size() && leaves.get(index).isSettled()) {
      settledCount = ++index;
    }
    for (; index < leaves.size(); index++) {
      Leaf found = leaves.get(index).firstUnsettled(test);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return leaves.isEmpty() ? "nothing left" : "all of " + Text.list(leaves, NAMED_LEAVES);
  }
}
