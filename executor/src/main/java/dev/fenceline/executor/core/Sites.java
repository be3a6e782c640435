package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.EnqueueSite;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Where each unsettled slot of a queue was added from, if the queue records that. */
public final class Sites {
  private static final Sites NONE = new Sites(null);

  /**
   * The owner stores a site before it publishes the slot, and on a shared queue the token's holder
   * does as it unpacks that slot. The finishing thread clears the field.
   */
  private volatile @Nullable AtomicReferenceArray<@Nullable EnqueueSite> ring;

  /**
   * Raised by the thread that stores sites, before it overwrites the sites that are a lap behind.
   */
  private volatile long end;

  private Sites(@Nullable AtomicReferenceArray<@Nullable EnqueueSite> ring) {
    this.ring = ring;
  }

  static Sites of(int capacity, boolean records) {
    return records ? new Sites(new AtomicReferenceArray<>(capacity)) : NONE;
  }

  /** Null also for a slot that has been reused, as a timed device allows before it settles. */
  public @Nullable EnqueueSite at(long position) {
    AtomicReferenceArray<@Nullable EnqueueSite> ring = this.ring;
    if (ring == null) {
      return null;
    }
    EnqueueSite site = ring.get((int) (position % ring.length()));
    return position < end - ring.length() ? null : site;
  }

  void release() {
    if (ring != null) {
      ring = null;
    }
  }

  void set(long start, int slots, @Nullable EnqueueSite site) {
    AtomicReferenceArray<@Nullable EnqueueSite> ring = this.ring;
    if (ring == null) {
      return;
    }
    end = start + slots;
    for (long position = start; position < start + slots; position++) {
      ring.setRelease((int) (position % ring.length()), site);
    }
  }
}
