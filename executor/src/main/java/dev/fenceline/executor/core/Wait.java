package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.trace.Note;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds a queue until its source has settled. */
public record Wait(Point source) implements Directive {
  /**
   * Even a skipped wait holds, since a later event covers its source, which may still be running.
   * Only a timeline is then let go.
   */
  @Override
  public @Nullable Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
    if (epoch.dropsWaitAt(position)) {
      return null;
    }
    return source.firstUnsettled(
        epoch.skips(position) ? leaf -> leaf.coversWork() && test.test(leaf) : test);
  }

  /** An obstacle that has not failed early. */
  @Nullable Leaf incompleteObstacle(Epoch epoch, long position) {
    if (epoch.dropsWaitAt(position)) {
      return null;
    }
    return epoch.skips(position)
        ? source.firstIncomplete(Leaf::coversWork)
        : source.firstIncomplete();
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
      epochs.listSourceOfWait(position, source, latest);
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
}
