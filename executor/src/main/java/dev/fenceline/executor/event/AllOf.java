package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Several points as one. It registers nowhere: whoever waits takes its leaves one at a time.
 *
 * <p>Many may wait for one that has many parts, as at a barrier. So it remembers how far each
 * search has come. It also searches many parts in a shuffled order, so that a waiter moves on only
 * a logarithmic number of times, in whichever order they complete.
 */
public final class AllOf implements Point {
  private static final int NAMED_PARTS = 4;
  private static final int MOST_SEARCHED_IN_ORDER = 32;

  private final List<Point> parts;

  /** The parts in the order of searches. Timelines come last, since a skipped wait ignores them. */
  private final List<Point> searched;

  // How many of those have settled, are complete and are over. Any thread writes them, which passes
  // on what it has seen of the parts. A late write may lower one, which only costs another look.
  private volatile int settledCount;
  private volatile int completeCount;
  private volatile int overCount;

  /** The same for how many of the parts, in their own order, have succeeded. */
  private volatile int succeededCount;

  /** Leaves out what has succeeded and what repeats, so that nesting in a loop does not grow. */
  public AllOf(Stream<? extends Point> points) {
    parts =
        points
            .flatMap(point -> point.parts().stream())
            .filter(part -> !part.isOver() || part.failure() != null)
            .distinct()
            .toList();
    searched = new ArrayList<>(parts);
    if (parts.size() > MOST_SEARCHED_IN_ORDER) {
      Collections.shuffle(searched, new Random(parts.size()));
    }
    searched.sort(Comparator.comparing(part -> !part.leaves().get(0).coversWork()));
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
    int index = succeededCount;
    while (index < parts.size()
        && parts.get(index).isComplete()
        && parts.get(index).failure() == null) {
      succeededCount = ++index;
    }
    return parts.subList(index, parts.size()).stream()
        .map(Point::failure)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean isOver() {
    int index = overCount;
    while (index < searched.size() && searched.get(index).isOver()) {
      overCount = ++index;
    }
    return index == searched.size();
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
