package dev.fenceline.executor.scope;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What a scope has to close. Guarded by the scope's lock. */
final class OwnedResources {
  private final Deque<AutoCloseable> latestFirst = new ArrayDeque<>(1);
  private final Set<AutoCloseable> known = Collections.newSetFromMap(new IdentityHashMap<>(1));
  private boolean isTaken;

  /** Returns false if it is too late. A resource that is given twice counts once. */
  boolean tryAdd(AutoCloseable resource) {
    if (!isTaken && known.add(resource)) {
      latestFirst.push(resource);
    }
    return !isTaken;
  }

  boolean isEmpty() {
    return latestFirst.isEmpty();
  }

  /** Latest first. */
  List<AutoCloseable> takeAll() {
    List<AutoCloseable> all = List.copyOf(latestFirst);
    isTaken = true;
    latestFirst.clear();
    known.clear();
    return all;
  }

  /** Call this outside the lock. */
  static void close(AutoCloseable resource, Consumer<Throwable> onFailure) {
    try {
      resource.close();
    } catch (Throwable thrown) {
      onFailure.accept(thrown);
    }
  }
}
