package dev.fenceline.executor.core;

import dev.fenceline.device.Trait;
import dev.fenceline.queues.Counter;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * What the dispatchers of one executor have in common.
 *
 * @param traits those of the device
 * @param clock nanoseconds, for measuring service times
 * @param deviceClock reads that of a device that is not in order
 * @param watched whether each dispatcher lists its {@link PendingBatches}
 * @param signalsWanted true once some queue may wait on the device for another hardware queue
 * @param flushed for each hardware queue, how many batches have left its {@link Outbox}
 * @param onLoss loses the device; any thread may call it, and it never blocks
 */
public record DispatchContext(
    Set<Trait> traits,
    LongSupplier clock,
    LongSupplier deviceClock,
    boolean watched,
    BooleanSupplier signalsWanted,
    List<Counter> flushed,
    Consumer<Throwable> onLoss) {}
