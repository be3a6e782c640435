package dev.fenceline.executor.runtime;

import dev.fenceline.device.IdlePolicy;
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
 */
public record Settings(
    int workers, @Nullable ThreadFactory threadFactory, IdlePolicy idlePolicy, LongSupplier clock) {

  /** Spins for about as long as a park and a wake-up take. */
  public static final Settings DEFAULTS =
      new Settings(0, null, IdlePolicy.spinThenPark(Duration.ofNanos(50_000)), System::nanoTime);
}
