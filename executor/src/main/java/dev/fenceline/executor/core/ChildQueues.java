package dev.fenceline.executor.core;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link ChildQueue}s of one queue, each under a number. They are closed as that finishes. */
public final class ChildQueues<C> {
  private final QueueState<C> parent;

  /** Added to by the parent's producers, which then load whether it has finished. */
  private final Map<Integer, ChildQueue<C>> byNumber = new ConcurrentHashMap<>();

  ChildQueues(QueueState<C> parent) {
    this.parent = parent;
  }

  /** For a producer of the parent. Returns null if there is none yet, and the opener gives none. */
  public @Nullable ChildQueue<C> getOrOpen(int number, Supplier<@Nullable ChildQueue<C>> opener) {
    ChildQueue<C> known = byNumber.get(number);
    ChildQueue<C> opened = known == null ? opener.get() : null;
    if (opened == null) {
      return known;
    }
    known = byNumber.putIfAbsent(number, opened);
    if (known != null || parent.isFinished()) {
      opened.close();
    }
    return known != null ? known : opened;
  }

  List<ChildQueue<C>> list() {
    return List.copyOf(byNumber.values());
  }
}
