package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Link;
import org.jspecify.annotations.Nullable;

/**
 * One buffer of a pool. The lock's holder writes it, and so does the thread that is acquiring it.
 * It carries its own links, so that moving it between lists allocates nothing.
 */
final class Pooled<B> extends Link implements Stock.Offer<B> {
  final B buffer;
  final long size;
  boolean isAcquired = true;

  /** Which of the pool's acquires, counted from 1, got it last. */
  long serial;

  /** The list of its stream, while it is pending. */
  SizeClass<B>.@Nullable Pending pending;

  /** Null once it is known to have settled. */
  @Nullable Release lastRelease;

  /**
   * Stands for the queue that has acquired it, all of whose later work comes after that release.
   */
  @Nullable Object acquiredFor;

  /** The earliest uses that a queue was made to wait for, until they are known to be over. */
  @Nullable Point awaited;

  /** For its last release. Null until an acquire at the limit has considered that. */
  @Nullable OutsideWaits outsideWaits;

  Pooled(B buffer, long size, long serial) {
    this.serial = serial;
    this.buffer = buffer;
    this.size = size;
  }

  void onAwaited(Point uses) {
    if (!isAwaited()) {
      awaited = uses;
    }
  }

  /** Whether some queue is still waiting for this buffer. */
  boolean isAwaited() {
    if (awaited != null && awaited.isOver()) {
      awaited = null;
    }
    return awaited != null;
  }

  /** For a pending buffer: see {@link OutsideWaits}. */
  boolean isBehindAnOutsideWait() {
    if (outsideWaits == null) {
      outsideWaits = new OutsideWaits(requireNonNull(lastRelease).uses());
    }
    return outsideWaits.mayHoldUp();
  }
}
