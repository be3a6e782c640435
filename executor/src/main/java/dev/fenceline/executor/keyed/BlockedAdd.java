package dev.fenceline.executor.keyed;

import dev.fenceline.queues.Link;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A producer that waits for {@link Room}. As a condition, it is true once that wait is over. */
final class BlockedAdd extends Link implements BooleanSupplier {
  final Task task;

  /** The key's text, or null. */
  final @Nullable String name;

  final Runnable waker;

  // Guarded by the lock.
  @Nullable KeyQueue fullKey;
  boolean isImpatient;

  /** Whether its task was added for it. If not, the producer tries again, and may be refused. */
  boolean isAdded;

  /** Set by the lock's holder, which publishes the field above, and then runs the waker. */
  volatile boolean isOver;

  BlockedAdd(Task task, @Nullable String name, Runnable waker) {
    this.name = name;
    this.task = task;
    this.waker = waker;
  }

  boolean isContentWith(int freeSlots, int goodPart) {
    return freeSlots >= (isImpatient ? 1 : Math.max(1, goodPart));
  }

  @Override
  public boolean getAsBoolean() {
    return isOver;
  }
}
