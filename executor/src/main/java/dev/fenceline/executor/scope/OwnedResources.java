package dev.fenceline.executor.scope;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a scope has to close. Guarded by the scope's lock. */
final class OwnedResources {
  private final List<AutoCloseable> inOrder = new ArrayList<>(1);
  private final Set<AutoCloseable> known = Collections.newSetFromMap(new IdentityHashMap<>(1));
  private boolean isTaken;

  /**
   * Returns false if it is too late. A resource that is given twice counts once. If this throws, it
   * has added nothing.
   */
  boolean tryAdd(AutoCloseable resource) {
    if (!isTaken && known.add(resource)) {
      try {
        inOrder.add(resource);
      } catch (OutOfMemoryError full) {
        known.remove(resource);
        throw full;
      }
    }
    return !isTaken;
  }

  boolean isEmpty() {
    return inOrder.isEmpty();
  }

  /** Null once none is left. From the first call on, none can be added. Allocates nothing. */
  @Nullable AutoCloseable takeLatest() {
    if (!isTaken) {
      isTaken = true;
      known.clear();
    }
    return inOrder.isEmpty() ? null : inOrder.remove(inOrder.size() - 1);
  }

  /** Call this outside the lock. Returns what the close threw, or null. */
  static @Nullable Throwable close(AutoCloseable resource) {
    try {
      resource.close();
      return null;
    } catch (Throwable thrown) {
      return thrown;
    }
  }
}
