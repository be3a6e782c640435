package dev.fenceline.executor.runtime;

/**
 * The options of a software queue.
 *
 * @param name for messages
 * @param hardwareQueue an index, or {@link #ANY}
 * @param capacity slots in its ring
 * @param maxInFlight the largest window
 * @param exclusive whether it has its hardware queue to itself
 */
public record QueueSettings(
    String name, int hardwareQueue, int capacity, int maxInFlight, boolean exclusive) {
  public static final int ANY = -1;
}
