package dev.fenceline.device.sed;

import dev.fenceline.queues.Bounds;

/**
 * Chooses the lane for each output. It is asked again for an output that was held back, and by
 * every dispatcher and analysis that shares its {@link SedConfig}, so it should keep no state and
 * must not block.
 */
@FunctionalInterface
public interface Arbiter {
  /**
   * Returns a lane. If that lane's last output is not in an earlier cycle, this one is dropped as a
   * sequence error, which names that output. If the lane is full, the submitter is held back. An
   * exception, or a lane that does not exist, refuses the output and changes nothing.
   *
   * @param lanes valid during this call
   * @param cycle the output's coarse cycle, with compensation
   * @return the lane's index, from 0
   */
  int choose(Lanes lanes, long cycle);

  /**
   * Chooses as the gateware does: the current lane, or else the next, and no other.
   *
   * @return the arbiter
   */
  static Arbiter nextLane() {
    return Arbiters.NEXT_LANE;
  }

  /**
   * Tries the current lane n, then n - 1, n + 1, n - 2, n + 2 and so on, round the ends.
   *
   * @param radius how far to look, from 1 to 1,024
   * @return the arbiter
   * @throws IllegalArgumentException if that is out of range
   */
  static Arbiter neighbours(int radius) {
    Bounds.require("the radius", radius, 1, SedConfig.MOST_LANES);
    return new Arbiters.Neighbours(radius);
  }

  /**
   * Chooses the lowest lane that fits. Without spreading, no arbiter needs fewer lanes.
   *
   * @return the arbiter
   */
  static Arbiter lowestFit() {
    return Arbiters.LOWEST_FIT;
  }
}
