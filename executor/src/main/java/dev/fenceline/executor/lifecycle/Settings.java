package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.SystemParker;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The options of an executor.
 *
 * @param workers how many workers, or 0 for as few as the device allows
 * @param threadFactory the user's factory, or null for named threads
 * @param idlePolicy what idle workers and device threads do
 * @param clock nanoseconds, for service times and polling
 * @param parker how callers and workers wait
 * @param firstPosition where every queue starts counting; a test starts near a power of two
 */
public record Settings(
    int workers,
    @Nullable ThreadFactory threadFactory,
    IdlePolicy idlePolicy,
    LongSupplier clock,
    Parker parker,
    long firstPosition) {

  /** Spins for about as long as a park and a wake-up take. */
  public static final Settings DEFAULTS =
      new Settings(
          0,
          null,
          IdlePolicy.spinThenPark(Duration.ofNanos(50_000)),
          System::nanoTime,
          SystemParker.INSTANCE,
          0);

  /** The same settings, with the options that a user chooses. */
  public Settings with(int workers, @Nullable ThreadFactory threadFactory, IdlePolicy idlePolicy) {
    return new Settings(workers, threadFactory, idlePolicy, clock, parker, firstPosition);
  }
}
