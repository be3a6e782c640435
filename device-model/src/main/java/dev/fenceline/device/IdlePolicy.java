package dev.fenceline.device;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Spin;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * What a worker or device thread does when it has no work, before it parks. Spinning answers new
 * work sooner, and costs a core meanwhile. Several threads call one policy at once.
 */
@FunctionalInterface
public interface IdlePolicy {
  /**
   * Pauses briefly, or declines to. An exception from here loses the device.
   *
   * @param idleNanos how long the thread has been without work
   * @return true to look for work again, or false to park until some arrives
   */
  boolean pause(long idleNanos);

  /**
   * Parks at once: the least CPU, and a thread wake-up before each burst of work.
   *
   * @return the policy
   */
  static IdlePolicy park() {
    return Spin.NONE::pause;
  }

  /**
   * Stays awake for a time and then parks. It spins for the first 10 µs, and after that yields, in
   * case the thread that has work for it needs its core.
   *
   * @param spinTime how long to stay awake
   * @return the policy
   * @throws IllegalArgumentException if the time is negative
   */
  static IdlePolicy spinThenPark(Duration spinTime) {
    if (requireNonNull(spinTime, "spinTime is null").isNegative()) {
      throw new IllegalArgumentException("spinTime is " + spinTime + ": use zero or more");
    }
    return Spin.thenYield(10_000, TimeUnit.NANOSECONDS.convert(spinTime))::pause;
  }
}
