package dev.fenceline.device.sed;

import java.util.Arrays;

/**
 * What an {@link Arbiter} sees of a dispatcher's lanes. A lane is a FIFO whose coarse cycles
 * strictly increase. It has a credit for each free slot, which an output spends and its firing
 * returns.
 *
 * <p>It is valid during the arbiter's call, on that thread. No method blocks.
 */
public final class Lanes {
  private static final long UNUSED = -Output.MAX_TIMESTAMP;

  private final Arbiter arbiter;
  private final int depth;
  private final int watermark;
  private final long[] lastCycles;
  private final int[] credits;
  private int current;
  private boolean spreading;

  /** Whether no lane ends later than the one below it. Lowest fit keeps them so. */
  private boolean descending;

  Lanes(Arbiter arbiter, int count, int depth, int watermark) {
    this.arbiter = arbiter;
    this.depth = depth;
    this.watermark = watermark;
    this.lastCycles = new long[count];
    this.credits = new int[count];
    reset();
  }

  /** {@return how many lanes there are} */
  public int count() {
    return lastCycles.length;
  }

  /** {@return the lane that took the last output, or 0 after a reset} */
  public int current() {
    return current;
  }

  /**
   * {@return the cycle of the last output that a lane took} After a reset it is below any cycle,
   * and still safe to subtract from one.
   *
   * @param lane a lane's index, from 0
   * @throws IndexOutOfBoundsException if there is no such lane
   */
  public long lastCycle(int lane) {
    return lastCycles[lane];
  }

  /**
   * {@return how many more outputs a lane has room for}
   *
   * @param lane a lane's index, from 0
   * @throws IndexOutOfBoundsException if there is no such lane
   */
  public int credits(int lane) {
    return credits[lane];
  }

  /**
   * {@return whether the current lane has reached its high watermark, so that another should be
   * used}
   */
  public boolean isSpreading() {
    return spreading;
  }

  /**
   * {@return whether the cycle is after the lane's last, and spreading does not rule that lane out}
   *
   * @param lane a lane's index, from 0
   * @param cycle a coarse cycle, with compensation
   * @throws IndexOutOfBoundsException if there is no such lane
   */
  public boolean fits(int lane, long cycle) {
    return isInOrder(lane, cycle) && !(spreading && lane == current);
  }

  int choose(long cycle) {
    int lane = arbiter.choose(this, cycle);
    if (lane < 0 || lane >= count()) {
      throw new IllegalStateException(
          "the arbiter chose lane " + lane + ": return 0 to " + (count() - 1));
    }
    return lane;
  }

  boolean isInOrder(int lane, long cycle) {
    return cycle > lastCycles[lane];
  }

  boolean isDescending() {
    return descending;
  }

  /**
   * Returns the first lane that ends before a cycle, or else the last lane. The lanes must be
   * descending.
   */
  int bisect(long cycle) {
    int low = 0;
    for (int span = count(); span > 1; span -= span >>> 1) {
      int half = span >>> 1;
      low += lastCycles[low + half - 1] < cycle ? 0 : half;
    }
    return low;
  }

  void append(int lane, long cycle) {
    lastCycles[lane] = cycle;
    current = lane;
    descending &= lane == 0 || lastCycles[lane - 1] >= cycle;
  }

  /** As in the gateware, spreading stays due even if the lane drains before the next output. */
  void spend(int lane) {
    credits[lane]--;
    spreading = watermark > 0 && depth - credits[lane] >= watermark;
  }

  void refund(int lane) {
    credits[lane]++;
  }

  void reset() {
    Arrays.fill(lastCycles, UNUSED);
    Arrays.fill(credits, depth);
    current = 0;
    spreading = false;
    descending = true;
  }
}
