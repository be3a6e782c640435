package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.monitor.Rescuer;
import dev.fenceline.executor.monitor.StallWatch;
import dev.fenceline.executor.trace.Recorder;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What looks after an executor's queues.
 *
 * @param watchdog null for none
 * @param rescue null for none
 * @param trace null for none
 * @param completionExecutor completes the futures, or null for helper threads
 * @param taskDecorator never returns null; null for none
 * @param failureListener never throws; null for none
 * @param closeGraceNanos how long a close waits on work that stands still
 * @param exceptions makes what a failure is thrown and logged as
 */
public record MonitorSettings(
    StallWatch.@Nullable Settings<?> watchdog,
    Rescuer.@Nullable Settings<?> rescue,
    @Nullable Recorder trace,
    @Nullable Executor completionExecutor,
    @Nullable UnaryOperator<Runnable> taskDecorator,
    @Nullable Consumer<Failure> failureListener,
    long closeGraceNanos,
    ExceptionFactory<?> exceptions) {}
