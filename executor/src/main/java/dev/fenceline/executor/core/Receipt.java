package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.FailureCount;
import org.jspecify.annotations.Nullable;

/**
 * Where the slots of one call went.
 *
 * @param epoch the one that they belong to
 * @param failureCount the one that was open before they were added, if the queue keeps any
 * @param start the position of the first of them
 * @param end the position after the last of them
 */
public record Receipt(Epoch epoch, @Nullable FailureCount failureCount, long start, long end) {}
