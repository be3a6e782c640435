package dev.fenceline.jmh.peers;

import java.util.function.BiConsumer;

/**
 * Runs tasks in order by key.
 *
 * @param adder adds one
 * @param isBounded whether that blocks when too many are pending; if not, a scenario sets a bound
 * @param ending ends its threads
 */
public record KeyedBackend(
    BiConsumer<Object, Runnable> adder, boolean isBounded, Runnable ending) {}
