package dev.fenceline.device.sed;

import dev.fenceline.queues.Bounds;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/**
 * A seeded model of how long each submission takes, in machine units: a fixed cost, and now and
 * then a stall, as from a cache miss or a garbage collection. Stalls have a long tail: one in 32 is
 * at least ten times the shortest, and one in a thousand a hundred times. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Jitter {
  /** The index of the Pareto distribution. Below 2, the variance is unbounded. */
  private static final double TAIL_INDEX = 1.5;

  private static final long LONGEST_COST = 1L << 40;
  private static final double LONGEST_STALL = 1e5;

  private final long cost;
  private final double stallChance;
  private final long shortestStall;
  private final long seed;

  private Jitter(long cost, double stallChance, long shortestStall, long seed) {
    this.cost = Bounds.require("the cost of a submission", cost, 0, LONGEST_COST);
    this.stallChance = Bounds.require("the chance of a stall", stallChance, 0, 1);
    this.shortestStall = Bounds.require("the shortest stall", shortestStall, 0, LONGEST_COST);
    this.seed = seed;
  }

  /**
   * Every submission takes this long: 0 to 2^40.
   *
   * @param cost a time in machine units
   * @return a model with no stalls
   * @throws IllegalArgumentException if that is out of range
   */
  public static Jitter steady(long cost) {
    return new Jitter(cost, 0, 0, 0);
  }

  /**
   * Adds stalls, of up to 100,000 times the shortest.
   *
   * @param chance that a submission stalls, from 0 to 1
   * @param shortest from 0 to 2^40
   * @return a changed copy
   * @throws IllegalArgumentException if a number is out of range
   */
  public Jitter withStalls(double chance, long shortest) {
    return new Jitter(cost, chance, shortest, seed);
  }

  /**
   * The same seed gives the same stalls. The default is 0.
   *
   * @param value the seed
   * @return a changed copy
   */
  public Jitter withSeed(long value) {
    return new Jitter(cost, stallChance, shortestStall, value);
  }

  @Override
  public String toString() {
    return "Jitter[cost "
        + cost
        + ", stalls from "
        + shortestStall
        + " with chance "
        + stallChance
        + ", seed "
        + seed
        + "]";
  }

  /** Returns the same model with a later seed. */
  Jitter trial(int number) {
    return withSeed(seed + number);
  }

  LongSupplier costs() {
    SplittableRandom random = new SplittableRandom(seed);
    return () -> cost + (random.nextDouble() < stallChance ? stall(random) : 0);
  }

  private long stall(SplittableRandom random) {
    double factor = StrictMath.pow(1 - random.nextDouble(), -1 / TAIL_INDEX);
    return (long) (shortestStall * Math.min(factor, LONGEST_STALL));
  }
}
