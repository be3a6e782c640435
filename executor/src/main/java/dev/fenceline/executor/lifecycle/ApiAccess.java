package dev.fenceline.executor.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Producer;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.event.Point;
import org.jspecify.annotations.Nullable;

/**
 * Lets the exported packages that stand above the core look inside the API's types, without those
 * showing it to users. It names none of those types, since they depend on this package.
 */
public abstract class ApiAccess {
  /**
   * Set as the API's executor class is initialized, and so before there is anything to look into.
   */
  private static volatile @Nullable ApiAccess instance;

  public static void install(ApiAccess access) {
    instance = access;
  }

  public static ApiAccess get() {
    return requireNonNull(instance);
  }

  /** That of a {@code WorkExecutor}. */
  public abstract Engine<?> engineOf(Object executor);

  /** Those of a {@code SoftwareQueue}. */
  public abstract QueueParts<?> partsOf(Object queue);

  /** That of an {@code Event}. */
  public abstract Point pointOf(Object event);

  /** Makes an {@code Event}. */
  public abstract Object eventAt(Point point);

  /** Makes an {@code Event} whose waiter gets the queue's commands moving. */
  public abstract Object eventAt(QueueControl<?> queue, Point point);

  /**
   * What a queue of the API consists of.
   *
   * @param engine its executor
   * @param control takes the calls of any thread
   * @param producer takes those that add
   */
  public record QueueParts<C>(Engine<C> engine, QueueControl<C> control, Producer<C> producer) {}
}
