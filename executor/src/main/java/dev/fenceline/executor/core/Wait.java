package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.event.Dependency.Kind;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.trace.Note;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a queue until its source has settled.
 *
 * @param source what it waits for
 * @param outlastsACancel whether even the work after a cancel and a reset must stay behind it
 */
public record Wait(Point source, boolean outlastsACancel) implements Directive {
  public Wait(Point source) {
    this(source, false);
  }

  /**
   * Even a skipped wait holds, since a later event covers its source, which may still be running.
   * Only a timeline is then let go.
   */
  @Override
  public @Nullable Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
    if (isDroppedIn(epoch, position)) {
      return null;
    }
    return source.firstUnsettled(
        epoch.skips(position) ? leaf -> leaf.coversWork() && test.test(leaf) : test);
  }

  /** An obstacle that has not failed early. */
  @Nullable Leaf incompleteObstacle(Epoch epoch, long position) {
    if (isDroppedIn(epoch, position)) {
      return null;
    }
    return epoch.skips(position)
        ? source.firstIncomplete(Leaf::coversWork)
        : source.firstIncomplete();
  }

  /** What a point behind this wait depends on through it, if the point is of the given epoch. */
  Stream<Dependency> dependencies(Epoch epoch, long position, long epochOfPoint) {
    boolean isDropped = isDroppedIn(epoch, position);
    if (isDropped && epochOfPoint > requireNonNull(epoch.latestAtCancel()).number) {
      return Stream.empty();
    }
    boolean isSkipped = epoch.skips(position);
    return source.leaves().stream()
        .map(leaf -> new Dependency(leaf, isDropped ? Kind.COVERS : kindOf(leaf, isSkipped)));
  }

  /**
   * The token's holder only. If the wait is dropped or met, gives the epoch its outcome and returns
   * true. Whatever of the source can still run then stays covered by the queue's events.
   */
  boolean tryPass(Epochs epochs, Epoch epoch, long position) {
    if (obstacle(epoch, position, leaf -> true) != null) {
      return false;
    }
    // Read before the failure below can be seen, so that a reset in answer to it starts afresh.
    Epoch latest = requireNonNullElse(epoch.latestAtCancel(), epochs.latest().epoch);
    if (!epoch.skips(position)) {
      epoch.inherit(source.failure(), position);
    }
    if (!source.isOver()) {
      for (CoveredWork work : CoveredWork.of(source, position, epoch.lastPromise())) {
        epochs.listSourceOfWait(work, latest);
      }
    }
    return true;
  }

  @Override
  public Note note() {
    return new Note(
        "waitFor",
        source.leaves().stream().limit(Note.MOST_AWAITED).map(Leaf::mark).toList(),
        null);
  }

  @Override
  public String toString() {
    return "a wait for " + source;
  }

  private boolean isDroppedIn(Epoch epoch, long position) {
    return !outlastsACancel && epoch.dropsWaitAt(position);
  }

  private static Kind kindOf(Leaf leaf, boolean isSkipped) {
    if (!leaf.mayFail()) {
      return Kind.AWAITS_SETTLED;
    }
    return isSkipped && !leaf.coversWork() ? Kind.COVERS : Kind.AWAITS;
  }
}
