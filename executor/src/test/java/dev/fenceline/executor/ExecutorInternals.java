package dev.fenceline.executor;

import dev.fenceline.executor.core.FailureRequest;
import dev.fenceline.executor.core.Producer;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.executor.service.QueueService;
import dev.fenceline.queues.Parker;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** What the proofs need of the executor that its users cannot reach. */
public final class ExecutorInternals {
  private ExecutorInternals() {}

  /** An executor that has started no thread, with settings of a test's choice. */
  public static <C> WorkExecutor<C> assemble(ExecutorBuilder<C> options, Settings settings) {
    return options.assemble(settings);
  }

  public static <C> Engine<C> engineOf(WorkExecutor<C> executor) {
    return executor.engine();
  }

  /** A timeline whose waiters use a test's parker. */
  public static Timeline timeline(String name, Parker parker) {
    return new Timeline(Line.timeline(name, parker));
  }

  /** How many queued signals a timeline is counting on. */
  public static long promisesOf(Timeline timeline) {
    return timeline.line().promises().count();
  }

  /** The failure that a complete event reports, without collecting it. */
  public static @Nullable Failure failureOf(Event event) {
    return event.point().failure();
  }

  public static long positionOf(Event event) {
    return ((QueuePoint) event.point()).position;
  }

  public static <C> QueueState<C> stateOf(SoftwareQueue<C> queue) {
    return queue.control().state;
  }

  /** What a watchdog does once it has found a queue stalled at its first unsettled position. */
  public static void failAsStalled(SoftwareQueue<?> queue, long position, Throwable stall) {
    Failure failure = Failure.at(queue.name(), position, Fault.of(FaultKind.STALLED, stall));
    queue.control().requestFailure(new FailureRequest(failure, position, true));
  }

  /** A view that sweeps on whichever thread calls for that. */
  public static ExecutorService serviceWithNoThread(SoftwareQueue<Runnable> queue) {
    return QueueService.of(queue.control(), Producer.of(queue.control()), Runnable::run);
  }

  /** How many threads, queues and futures are registered to wait for this queue. */
  public static int waitersOn(SoftwareQueue<?> queue) {
    return queue.control().state.progress.waiterCount();
  }
}
