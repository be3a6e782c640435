package dev.fenceline.executor.core;

import dev.fenceline.executor.trace.Track;
import org.jspecify.annotations.Nullable;

/**
 * A timestamp for a device that is not in order: the host reads its clock as the slots before
 * settle.
 */
final class HostTimestamp {
  private HostTimestamp() {}

  /** The token's holder only, before it passes over the slot. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the token's holder settles.
  static void schedule(
      TimestampSlot stamp, QueueState<?> queue, long position, DispatchContext context) {
    Track track = stamp.isTraced ? queue.meter.track : null;
    queue.unreadStamps++;
    queue.progress.settling.whenReached(
        position,
        () -> {
          read(stamp, track, position, context);
          queue.unreadStamps--; // Last, since a full heap makes this action begin again.
        });
  }

  private static void read(
      TimestampSlot stamp, @Nullable Track track, long position, DispatchContext context) {
    long before = System.nanoTime();
    try {
      stamp.set(context.device().readClock());
    } catch (Throwable thrown) {
      context.host().lost(thrown);
      return;
    }
    if (track != null) {
      track.stamped(before, position, stamp.reading());
    }
  }
}
