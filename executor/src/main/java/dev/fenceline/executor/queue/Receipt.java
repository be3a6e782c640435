package dev.fenceline.executor.queue;

import dev.fenceline.executor.state.Epoch;

/**
 * Where the slots of one call went.
 *
 * @param epoch the one that they belong to
 * @param end the position after the last of them
 */
public record Receipt(Epoch epoch, long end) {}
