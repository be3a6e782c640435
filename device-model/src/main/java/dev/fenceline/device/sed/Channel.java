package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;

/**
 * One output line of a dispatcher. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Channel {
  private static final int LONGEST_NAME = 200;
  private static final int MOST_COMPENSATION = 1 << 20;

  private final String name;
  private final int compensation;
  private final boolean replaces;
  private final long busyTime;

  private Channel(String name, int compensation, boolean replaces, long busyTime) {
    this.name = name;
    this.compensation = compensation;
    this.replaces = replaces;
    this.busyTime = busyTime;
  }

  /**
   * A channel with no compensation, which allows replacement and is never busy.
   *
   * @param name any text of 1 to 200 characters
   * @return the channel
   * @throws IllegalArgumentException if the name is empty or too long
   */
  public static Channel named(String name) {
    int length = requireNonNull(name, "name is null").length();
    Bounds.require(
        "the length of channel name " + Text.quote(name.substring(0, Math.min(length, 40))),
        length,
        1,
        LONGEST_NAME);
    return new Channel(name, 0, true, 0);
  }

  /**
   * Has the channel's outputs fire this many coarse cycles after their timestamps, within ±2^20.
   * For a channel with a long latency, use a negative number.
   *
   * @param cycles the delay
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public Channel withCompensation(int cycles) {
    Bounds.require("the compensation of " + this, cycles, -MOST_COMPENSATION, MOST_COMPENSATION);
    return new Channel(name, cycles, replaces, busyTime);
  }

  /**
   * Whether outputs of one cycle that differ in data alone are replaced by the last submitted.
   * Otherwise they collide.
   *
   * @param allowed true to replace, and false to collide
   * @return a changed copy
   */
  public Channel withReplacement(boolean allowed) {
    return new Channel(name, compensation, allowed, busyTime);
  }

  /**
   * For how long after it fires the channel drops further outputs, in machine units.
   *
   * @param units a time in machine units
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public Channel withBusyTime(long units) {
    Bounds.require("the busy time of " + this, units, 0, Output.MAX_TIMESTAMP);
    return new Channel(name, compensation, replaces, units);
  }

  /** {@return what outputs call this channel} */
  public String name() {
    return name;
  }

  /** {@return the cycles given to {@link #withCompensation}} */
  public int compensation() {
    return compensation;
  }

  /** {@return whether {@link #withReplacement replacement} is allowed} */
  public boolean allowsReplacement() {
    return replaces;
  }

  /** {@return the time given to {@link #withBusyTime}} */
  public long busyTime() {
    return busyTime;
  }

  @Override
  public String toString() {
    return "channel " + Text.quote(name);
  }

  long timeOf(Output output) {
    return output.timestamp() + Time.startOf(compensation);
  }

  long cycleOf(Output output) {
    return Time.cycleOf(timeOf(output));
  }
}
