package dev.fenceline.executor.lifecycle;

import static java.util.Objects.requireNonNull;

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

  /** That of an {@code Event}. */
  public abstract Point pointOf(Object event);

  /** Makes an {@code Event}. */
  public abstract Object eventAt(Point point);
}
