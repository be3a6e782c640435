package dev.fenceline.executor.programs;

import dev.fenceline.executor.Event;
import java.util.Set;
import java.util.function.BiPredicate;

/** Something that a queue can wait for, and what the model knows of it. */
interface Source {
  Event real();

  boolean isOver();

  /** Null if it succeeded. For a source that is over. */
  ModelFailure failure();

  /** Whether it holds up even a wait that is skipped, as all but a timeline do. */
  default boolean coversWork() {
    return true;
  }

  /** Whether its work is over, and so are the sources of the waits that count, to any depth. */
  boolean hasSettled(BiPredicate<Wait, ModelEpoch> counts, Set<Wait> visited);
}
