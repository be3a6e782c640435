package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Host;
import dev.fenceline.executor.core.Placement;
import dev.fenceline.executor.core.SharedJobs;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.failure.ExceptionFactory;
import java.util.concurrent.Executor;

/**
 * What {@link AttachedWork} uses of its executor.
 *
 * @param executorName what messages call the executor
 * @param jobs gets it turns on the device's threads
 * @param timer runs an action that does not block, a millisecond or two later
 * @param placement has the totals that it counts in
 * @param futures completes its futures
 * @param settings has the clock and the parker
 * @param exceptions makes what its users are thrown
 * @param host loses the device
 */
public record HostContext<C>(
    String executorName,
    SharedJobs<C> jobs,
    Executor timer,
    Placement placement,
    FutureCompleter futures,
    Settings settings,
    ExceptionFactory<?> exceptions,
    Host host) {}
