package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Policy;
import java.util.EnumSet;
import java.util.Set;

/**
 * The options of a software queue.
 *
 * @param name for messages
 * @param hardwareQueue an index, {@link #MOVING} or {@link #LEAST_USED}
 * @param capacity slots in its ring
 * @param maxInFlight the largest window
 * @param policy what its own failures do
 * @param intervalNanos how often its producer means to enqueue, or zero
 * @param modes the options that are on
 */
public record QueueSettings(
    String name,
    int hardwareQueue,
    int capacity,
    int maxInFlight,
    Policy policy,
    long intervalNanos,
    Set<Mode> modes) {
  public static final int MOVING = -1;
  public static final int LEAST_USED = -2;

  /** An option that is on or off. */
  public enum Mode {
    EXCLUSIVE,
    SHARED,
    HIGH_PRIORITY,
    SYNCHRONOUS,
    RECORDS_SITES,
    RECORDS_LATENCIES,
    /** Its executor has a task decorator, and its device takes any {@code Runnable}. */
    DECORATES_COMMANDS,
    /** Its device takes commands long before they are due. */
    TIMED,
    /** Opened by the rescue hook, so a close leaves it open until that has ended. */
    RESCUE,
    /** It is a {@link ChildQueue}. */
    CHILD
  }

  public QueueSettings with(Mode mode) {
    return new QueueSettings(
        name,
        hardwareQueue,
        capacity,
        maxInFlight,
        policy,
        intervalNanos,
        EnumSet.of(mode, modes.toArray(Mode[]::new)));
  }

  public boolean exclusive() {
    return is(Mode.EXCLUSIVE);
  }

  public boolean is(Mode mode) {
    return modes.contains(mode);
  }
}
