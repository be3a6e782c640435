package dev.fenceline.executor.state;

import dev.fenceline.executor.failure.EnqueueSite;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Where each unsettled slot of a queue was added from, if the queue records that. */
public final class Sites {
  /** Written by the ring's writer, before it publishes the slot. */
  private final @Nullable AtomicReferenceArray<@Nullable EnqueueSite> ring;

  Sites(int capacity, boolean records) {
    ring = records ? new AtomicReferenceArray<>(capacity) : null;
  }

  public @Nullable EnqueueSite at(long position) {
    return ring == null ? null : ring.get((int) (position % ring.length()));
  }

  void set(long start, int slots, @Nullable EnqueueSite site) {
    for (long position = start; ring != null && position < start + slots; position++) {
      ring.setRelease((int) (position % ring.length()), site);
    }
  }
}
