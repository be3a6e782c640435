package dev.fenceline.executor.keyed;

/**
 * The options of a keyed executor.
 *
 * @param name for messages
 * @param capacity the most pending tasks and waits
 * @param keyCapacity the same for one key
 * @param isHigh whether its keys have high priority
 * @param stopsOnFailure whether a task that throws stops its key
 */
record KeyOptions(
    String name, int capacity, int keyCapacity, boolean isHigh, boolean stopsOnFailure) {}
