package dev.fenceline.executor.trace;

import org.jspecify.annotations.Nullable;

/**
 * A thread's wait.
 *
 * @param thread its name
 * @param awaited null if it waits for room in the queue
 */
public record Blocked(String thread, @Nullable Mark awaited) {}
