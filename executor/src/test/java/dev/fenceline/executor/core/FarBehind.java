package dev.fenceline.executor.core;

import dev.fenceline.executor.event.CommandFutures;
import dev.fenceline.queues.Counter;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLong;

/** Counts one future too many for a queue, since a race has no time to make them all. */
public final class FarBehind {
  private final Counter forgotten;

  public FarBehind(QueueState<?> queue) throws ReflectiveOperationException {
    CommandFutures futures = queue.commandFutures();
    ((AtomicLong) read(futures, "listed")).set(2 * 65_536L + queue.capacity + 1);
    forgotten = (Counter) read(futures, "forgotten");
    if (!queue.isFarBehindWithFutures()) {
      throw new AssertionError("the limit of the backlog has changed");
    }
  }

  /** What a helper does once it has completed a future. */
  public void completeOne() {
    forgotten.advanceTo(1);
  }

  public void completeAll() {
    forgotten.advanceTo(2 * 65_536L);
  }

  public int waiterCount() {
    return forgotten.waiterCount();
  }

  private static Object read(CommandFutures futures, String name)
      throws ReflectiveOperationException {
    Field field = CommandFutures.class.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(futures);
  }
}
