package dev.fenceline.device.cluster;

import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.SystemParker;
import java.util.function.Consumer;

/**
 * How a barrier's members wait, and where a test can hold one.
 *
 * @param spins how often a member looks before it first reads a clock
 * @param spin what it does from then until it parks
 * @param beforeStep runs on a member's thread, before it takes or waits for a step
 */
record Pace(Parker parker, int spins, Spin spin, Consumer<Seat> beforeStep) {
  private static final int SPINS = Integer.getInteger("spins", 128);
  private static final long YIELD_NANOS = Long.getLong("yield", 50_000);

  /** Spinning is in vain if the awaited member needs this very core. */
  static Pace forThreads(int threads) {
    int spins = threads <= Runtime.getRuntime().availableProcessors() ? SPINS : 0;
    return new Pace(SystemParker.INSTANCE, spins, Spin.thenYield(0, YIELD_NANOS), seat -> {});
  }
}
