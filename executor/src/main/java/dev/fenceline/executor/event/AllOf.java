package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Several points as one. It registers nowhere: whoever waits takes its leaves one at a time. */
public final class AllOf implements Point {
  private static final int NAMED_PARTS = 4;

  private final List<Point> parts;

  /**
   * The parts before this one have settled. Any thread writes it, which passes on what it has seen
   * of them. A late write may lower it, which only costs another look.
   */
  private volatile int settledCount;

  /** Leaves out what has succeeded and what repeats, so that nesting in a loop does not grow. */
  public AllOf(Stream<? extends Point> points) {
    parts =
        points
            .flatMap(point -> point.parts().stream())
            .filter(part -> !part.isOver() || part.failure() != null)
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
    return parts.stream().map(Point::failure).filter(Objects::nonNull).findFirst().orElse(null);
  }

  @Override
  public Point settled() {
    return new AllOf(parts.stream().map(Point::settled));
  }

  @Override
  public List<Point> parts() {
    return parts;
  }

  @Override
  public List<Leaf> leaves() {
    return parts.stream().flatMap(part -> part.leaves().stream()).toList();
  }

  @Override
  public @Nullable Leaf firstUnsettled(Predicate<Leaf> test) {
    int index = settledCount;
    while (index < parts.size() && parts.get(index).isSettled()) {
      settledCount = ++index;
    }
    for (; index < parts.size(); index++) {
      Leaf found = parts.get(index).firstUnsettled(test);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return parts.isEmpty() ? "nothing left" : "all of " + Text.list(parts, NAMED_PARTS);
  }
}
