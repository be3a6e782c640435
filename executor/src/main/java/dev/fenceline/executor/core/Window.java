package dev.fenceline.executor.core;

import dev.fenceline.executor.core.QueueSettings.Mode;

/**
 * A queue's credits: how many of its commands may be on the device. The window is sized from
 * measured service time to hold about 100 µs of work, which is then all that another queue can find
 * ahead of it. It shrinks at once, but grows only in proportion to what has been measured. For the
 * token's holder only.
 */
final class Window {
  private static final long TARGET_NANOS = 100_000;

  /** After a pause this long, the next commands may be nothing like the last. */
  private static final long STALE_NANOS = 1_000_000;

  /**
   * A driver's round trip can exceed the target by itself, and then every command would pay for
   * one. So a queue with no neighbour may have this much work on such a device, also after a short
   * pause.
   */
  private static final long ALONE_TARGET_NANOS = 5_000_000;

  /** What a queue that is opened later can find ahead of it, if those commands have turned slow. */
  private static final int ALONE_LARGEST = 64;

  private static final long ALONE_STALE_NANOS = 100_000_000;

  /** Two commands, so that the device has the second while the first is being returned. */
  private static final int SMALLEST = 2;

  private static final int GROWTH = 8;
  static final int GRANTS_PER_WINDOW = 16;

  /**
   * An exclusive queue's batch may be this part of what the device has already. Its backlog goes
   * out before any of it has been timed, and on a real driver each batch costs a callback and a
   * wake-up.
   */
  private static final int PARTS_OF_A_BACKLOG = 8;

  /** A full ring is cut into this many, so that the producer refills it as the device goes on. */
  private static final int TIMED_BATCHES = 4;

  private final int largest;
  private final boolean exclusive;

  /** Zero unless the device is timed. */
  private final int timedBatch;

  private int size;
  private int sizeAlone;
  private int spent;
  private long refundedAt;
  private long refundedTogether;
  private long lastServiceNanos;

  /** The return before the last, which is timed together with the last one. */
  private long earlierCommands;

  private long earlierServiceNanos;

  /**
   * For an exclusive queue the window sizes the batches, and holds nothing back. On a timed device
   * it does neither, since the device needs a queue's next outputs in hand as a lane frees.
   */
  Window(QueueSettings settings) {
    this.largest = settings.maxInFlight();
    this.exclusive = settings.exclusive();
    this.timedBatch =
        settings.is(Mode.TIMED) ? Math.max(1, settings.capacity() / TIMED_BATCHES) : 0;
    this.size = clamp(0);
  }

  /** The most commands that the next batch may have. Zero when the window is full. */
  int nextBatchSize(long now, boolean isAloneOnADriver) {
    if (timedBatch > 0) {
      return timedBatch;
    }

    if (spent == 0 && now - refundedAt > STALE_NANOS) {
      size = clamp(0);
      sizeAlone = now - refundedAt > ALONE_STALE_NANOS ? 0 : sizeAlone;
    }
    int allowed = isAloneOnADriver ? Math.max(size, sizeAlone) : size;
    int half = Math.max(1, allowed / 2);
    if (exclusive) {
      return Math.max(half, Math.min(largest / 2, spent / PARTS_OF_A_BACKLOG));
    }
    return Math.max(0, Math.min(half, allowed - spent));
  }

  /** How many commands the device commits to at a time: one, or a few microseconds' worth. */
  int grantSize() {
    return timedBatch > 0 ? 1 : Math.max(1, size / GRANTS_PER_WINDOW);
  }

  void spend(int commands) {
    spent += commands;
  }

  /** For a slot that says nothing of how long commands take. */
  void refundUnmeasured(int credits) {
    spent -= credits;
  }

  void refund(int commands, long serviceNanos, long now) {
    if (commands == 0) {
      return;
    }
    spent -= commands;
    if (now != refundedAt) { // Ranges that come back together were timed together.
      earlierCommands = refundedTogether;
      earlierServiceNanos = lastServiceNanos;
      refundedTogether = 0;
    }
    refundedTogether += commands;
    lastServiceNanos = Math.max(1, serviceNanos);
    refundedAt = now;
    size = resize(size, TARGET_NANOS, commands);
    sizeAlone = Math.min(ALONE_LARGEST, resize(sizeAlone, ALONE_TARGET_NANOS, commands));
  }

  /**
   * A return that is noticed late makes the next one look quick. So the window grows only as far as
   * the last two returns allow when they are timed as one.
   */
  private int resize(int current, long targetNanos, int commands) {
    long fitting = targetNanos * refundedTogether / lastServiceNanos;
    long fittingBoth =
        targetNanos
            * (earlierCommands + refundedTogether)
            / (earlierServiceNanos + lastServiceNanos);
    long grown = Math.min(fittingBoth, (long) GROWTH * commands);
    return clamp(Math.min(fitting, Math.max(current, grown)));
  }

  private int clamp(long wanted) {
    return (int) Math.min(largest, Math.max(SMALLEST, wanted));
  }
}
