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
record WaitSettings(Parker parker, int spins, Spin spin, Consumer<MemberState> beforeStep) {
  private static final int SPINS = 128;

  /**
   * This is about as long as a wake-up takes. With less, two members that had parked once would
   * park in every round.
   */
  private static final long SPIN_NANOS = 20_000;

  /** Spinning does not help if the awaited member needs this very core. */
  static WaitSettings forThreads(int threads) {
    return threads <= Runtime.getRuntime().availableProcessors()
        ? new WaitSettings(SystemParker.INSTANCE, SPINS, Spin.only(SPIN_NANOS), memberState -> {})
        : new WaitSettings(
            SystemParker.INSTANCE,
            0,
            new YieldBackoff(System::nanoTime, Thread::yield),
            memberState -> {});
  }
}
