package dev.fenceline.executor.core;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link ChildQueue}s of one queue, each under a number. They are closed as that finishes. */
public final class ChildQueues<C> {
  private final QueueState<C> parent;

  /** The parent's producers add to it, and then load whether the parent has finished. */
  private final Map<Integer, ChildQueue<C>> byNumber = new ConcurrentSkipListMap<>();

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
