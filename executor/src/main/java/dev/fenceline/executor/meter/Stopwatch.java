package dev.fenceline.executor.meter;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The time that threads have spent waiting, summed, with the waits that are still going on. */
public final class Stopwatch {
  /** At a time t, the total is {@code base + running * t}, in wrapping arithmetic. */
  private record Lasting(long base, int running) {}

  private static final Lasting NONE = new Lasting(0, 0);

  // Waiting threads update both.
  private final AtomicLong brief = new AtomicLong();
  private final AtomicReference<Lasting> lasting = new AtomicReference<>(NONE);

  /**
   * Readers raise it. A wait that ends under a reader is counted too long, and a total must not
   * fall.
   */
  private final AtomicLong reported = new AtomicLong();

  public long nanos() {
    Lasting seen = requireNonNull(lasting.get());
    return reported.accumulateAndGet(
        brief.get() + seen.base + seen.running * System.nanoTime(), Math::max);
  }

  /** For a wait that has ended too soon to be worth showing while it ran. */
  void add(long nanos) {
    brief.addAndGet(nanos);
  }

  void start(long since) {
    lasting.updateAndGet(seen -> new Lasting(seen.base - since, seen.running + 1));
  }

  void stop() {
    lasting.updateAndGet(seen -> new Lasting(seen.base + System.nanoTime(), seen.running - 1));
  }
}
