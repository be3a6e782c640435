package dev.fenceline.executor.runtime;

import dev.fenceline.executor.rescue.Rescuer;
import dev.fenceline.executor.trace.Recorder;
import dev.fenceline.executor.watch.StallWatch;
import org.jspecify.annotations.Nullable;

/**
 * What looks after an executor's queues.
 *
 * @param watchdog null for none
 * @param rescue null for none
 * @param trace null for none
 */
public record Oversight(
    StallWatch.@Nullable Settings watchdog,
    Rescuer.@Nullable Settings rescue,
    @Nullable Recorder trace) {}
