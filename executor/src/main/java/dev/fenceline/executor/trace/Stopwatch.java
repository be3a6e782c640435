package dev.fenceline.executor.trace;

import dev.fenceline.queues.PaddedLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The time that threads have spent waiting, summed, with the waits that are still going on. */
public final class Stopwatch {
  /** At a time t, the total is {@code base + running * t}, in wrapping arithmetic. */
  private record Lasting(long base, int running) {}

  private static final Lasting NONE = new Lasting(0, 0);
  private static final AtomicLongFieldUpdater<Stopwatch> BRIEF =
      AtomicLongFieldUpdater.newUpdater(Stopwatch.class, "brief");
  private static final AtomicLongFieldUpdater<Stopwatch> REPORTED =
      AtomicLongFieldUpdater.newUpdater(Stopwatch.class, "reported");
  private static final AtomicReferenceFieldUpdater<Stopwatch, Lasting> LASTING =
      AtomicReferenceFieldUpdater.newUpdater(Stopwatch.class, Lasting.class, "lasting");

  // Waiting threads update both.
  private volatile long brief;
  private volatile Lasting lasting = NONE;

  /**
   * Made and raised by the queue's owner, after each round trip. The release pairs with a reader.
   */
  private volatile @Nullable PaddedLong ofOwner;

  /**
   * Readers raise it. A wait that ends under a reader is counted too long, and a total must not
   * fall.
   */
  @SuppressWarnings("unused")
  private volatile long reported;

  public long nanos() {
    Lasting seen = lasting;
    long owners = ofOwner == null ? 0 : ofOwner.get();
    return REPORTED.accumulateAndGet(
        this, owners + brief + seen.base + seen.running * System.nanoTime(), Math::max);
  }

  /** For a wait that has ended too soon to be worth showing while it ran. */
  public void add(long nanos) {
    BRIEF.addAndGet(this, nanos);
  }

  /**
   * Like {@link #add}, for the queue's owner alone. It writes to no line that another core reads.
   */
  public void addAsOwner(long nanos) {
    PaddedLong sum = ofOwner;
    if (sum == null) {
      ofOwner = new PaddedLong(nanos);
    } else {
      sum.setRelease(sum.getPlain() + nanos);
    }
  }

  void start(long since) {
    LASTING.updateAndGet(this, seen -> new Lasting(seen.base - since, seen.running + 1));
  }

  void stop() {
    LASTING.updateAndGet(
        this, seen -> new Lasting(seen.base + System.nanoTime(), seen.running - 1));
  }
}
