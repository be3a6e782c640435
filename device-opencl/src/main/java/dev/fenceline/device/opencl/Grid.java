package dev.fenceline.device.opencl;

import dev.fenceline.queues.Bounds;
import java.util.Arrays;

/**
 * The work-items of a launch, in one to three dimensions. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Grid {
  private static final long[] UNSET = {};
  private static final int MOST_DIMENSIONS = 3;

  /** PoCL counts them in 32 bits, and crashes beyond. */
  private static final long MOST_GROUPS = (1L << 32) - 1;

  /** Keeps the number of work-items, and every index, within a {@code long}. */
  private static final long MOST_ITEMS = 1L << 62;

  final long[] size;

  /** Empty if the driver chooses. */
  final long[] group;

  /** This is empty if all offsets are zero. */
  final long[] offset;

  private Grid(long[] size, long[] group, long[] offset) {
    this.size = size;
    this.group = group;
    this.offset = offset;
  }

  /**
   * That many work-items in each dimension, in groups that the driver chooses.
   *
   * @param size one size for each dimension
   * @return the grid
   * @throws IllegalArgumentException if a size is negative, or their product above 2^62
   */
  public static Grid of(long... size) {
    Bounds.require("a grid's number of dimensions", size.length, 1, MOST_DIMENSIONS);
    long[] own = size.clone();
    long room = MOST_ITEMS;
    for (long items : own) {
      room /= Math.max(1, Bounds.require("a grid's size", items, 0, room));
    }
    return new Grid(own, UNSET, UNSET);
  }

  /**
   * With work-groups of that size. The driver refuses one that it cannot run, as the command
   * reaches it: as a rule it must divide the grid's.
   *
   * @param groupSize one size for each dimension
   * @return a changed copy
   * @throws IllegalArgumentException unless there is a size for each dimension, from 1 to the
   *     grid's if that has any work-items
   */
  public Grid inGroupsOf(long... groupSize) {
    long[] own = onePerDimension("group sizes", groupSize);
    for (int i = 0; i < own.length; i++) {
      Bounds.require("a work-group's size", own[i], 1, isEmpty() ? MOST_ITEMS : size[i]);
    }
    return new Grid(size, own, offset);
  }

  /**
   * With global ids that start there.
   *
   * @param firstId one id for each dimension
   * @return a changed copy
   * @throws IllegalArgumentException unless there is one for each dimension, from 0 to 2^62
   */
  public Grid startingAt(long... firstId) {
    long[] own = onePerDimension("first ids", firstId);
    for (long id : own) {
      Bounds.require("a grid's first id", id, 0, MOST_ITEMS);
    }
    return new Grid(size, group, own);
  }

  @Override
  public String toString() {
    return "grid "
        + Arrays.toString(size)
        + (group.length == 0 ? "" : " in groups of " + Arrays.toString(group))
        + (offset.length == 0 ? "" : " starting at " + Arrays.toString(offset));
  }

  /** Before OpenCL 2.1 a driver refuses such a launch. */
  boolean isEmpty() {
    for (long items : size) {
      if (items == 0) {
        return true;
      }
    }
    return false;
  }

  /** Where the driver chooses, a group may be a single work-item. */
  void requireLaunchable() {
    long groups = isEmpty() ? 0 : 1;
    for (int i = 0; i < size.length; i++) {
      groups *= group.length == 0 ? size[i] : (size[i] - 1) / group[i] + 1;
    }
    if (groups > MOST_GROUPS) {
      throw new IllegalArgumentException(
          "%s can have %d work-groups: keep them below 2^32, with inGroupsOf or several launches"
              .formatted(this, groups));
    }
  }

  private long[] onePerDimension(String what, long[] values) {
    if (values.length != size.length) {
      throw new IllegalArgumentException(
          "%s cannot have the %s %s: give one for each dimension"
              .formatted(this, what, Arrays.toString(values)));
    }
    return values.clone();
  }
}
