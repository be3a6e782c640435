package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Several points as one. It registers nowhere: whoever waits takes its leaves one at a time. */
public final class AllOf implements Point {
  private static final int NAMED_PARTS = 4;

  private final List<Point> parts;

  /** The parts in the order of searches. Timelines come last, since a skipped wait ignores them. */
  private final List<Point> searched;

  // How many of those have settled, and how many are complete. Any thread writes them, which passes
  // on what it has seen of the parts. A late write may lower one, which only costs another look.
  private volatile int settledCount;
  private volatile int completeCount;

  /** Leaves out what has succeeded and what repeats, so that nesting in a loop does not grow. */
  public AllOf(Stream<? extends Point> points) {
    parts =
        points
            .flatMap(point -> point.parts().stream())
            .filter(part -> !part.isOver() || part.failure() != null)
            .distinct()
            .toList();
    searched =
        parts.stream()
            .sorted(Comparator.comparing(part -> !part.leaves().get(0).coversWork()))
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
    while (index < searched.size() && searched.get(index).isSettled()) {
      settledCount = ++index;
    }
    return searchFrom(index, part -> part.firstUnsettled(test));
  }

  @Override
  public @Nullable Leaf firstIncomplete(Predicate<Leaf> test) {
    int index = completeCount;
    while (index < searched.size() && searched.get(index).isComplete()) {
      completeCount = ++index;
    }
    return searchFrom(index, part -> part.firstIncomplete(test));
  }

  private @Nullable Leaf searchFrom(int start, Function<Point, @Nullable Leaf> search) {
    for (int index = start; index < searched.size(); index++) {
      Leaf found = search.apply(searched.get(index));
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
