package dev.fenceline.executor.watch;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.dispatch.Halt;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Mishap;
import dev.fenceline.executor.point.Point;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.QueuePoint;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Closes some queues and waits for them, until nothing can progress. Only a queue with a directive
 * can come to that, and no event says when, so the wait for such a queue looks now and then.
 */
public final class Drain<C> {
  private static final long FIRST_PAUSE_NANOS = 1_000_000;
  private static final long LONGEST_PAUSE_NANOS = 32_000_000;

  private final Map<QueueControl<C>, QueuePoint> ends = new LinkedHashMap<>();
  private final Supplier<List<QueueControl<C>>> all;

  /** The executor's work as the queues first stood still. Its commands may yet signal. */
  private @Nullable List<QueuePoint> accepted;

  private long pause = FIRST_PAUSE_NANOS;

  /** The supplier gives every unfinished queue of the executor. */
  public Drain(List<QueueControl<C>> queues, Supplier<List<QueueControl<C>>> all) {
    this.all = all;
    queues.forEach(QueueControl::closeAsync);
    queues.forEach(queue -> ends.put(queue, queue.state.tailPoint()));
  }

  /** Waits through interrupts, and returns false at the deadline. */
  public boolean await(Deadline deadline) {
    ends.forEach((queue, end) -> Uninterruptibly.await(() -> await(queue, end, deadline)));
    return ends.values().stream().allMatch(Point::isComplete);
  }

  private void await(QueueControl<C> queue, QueuePoint end, Deadline deadline)
      throws InterruptedException {
    boolean mayBeHeld = queue.state.intake != null || queue.state.directives.hasPending();
    while (!deadline.hasPassed()
        && !queue.await(end, mayBeHeld ? deadline.orAfterNanos(pause) : deadline)) {
      pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
      giveUpIfAtRest();
    }
  }

  private void giveUpIfAtRest() {
    if (!new WaitGraph().isAtRest(incomplete(ends.values().stream()))) {
      return;
    }
    if (accepted == null) {
      accepted = all.get().stream().map(queue -> queue.state.tailPoint()).toList();
    }
    WaitGraph graph = new WaitGraph();
    List<QueueState<?>> roots =
        incomplete(Stream.concat(ends.values().stream(), accepted.stream()));
    if (graph.isAtRest(roots)) {
      giveUp(graph, Set.copyOf(roots));
    }
  }

  /**
   * Fails the waits on timelines first, which lets all behind them drain. What is held even then
   * waits for a queue that is not closing, and can only be abandoned.
   */
  private void giveUp(WaitGraph graph, Set<QueueState<?>> held) {
    Map<QueueControl<C>, Hold> holds = new LinkedHashMap<>();
    for (QueueControl<C> queue : ends.keySet()) {
      if (held.contains(queue.state)) {
        holds.put(queue, requireNonNull(graph.holdOf(queue.state)));
      }
    }
    boolean abandons = holds.values().stream().noneMatch(Hold::isWaitOnATimeline);
    holds.forEach(
        (queue, hold) -> {
          if (abandons || hold.isWaitOnATimeline()) {
            queue.feed.halt(new Halt(stranded(hold), hold.position(), abandons));
          }
        });
    pause = FIRST_PAUSE_NANOS;
  }

  private static Failure stranded(Hold hold) {
    CancellationException cause =
        new CancellationException(
            "no queue could end %s: signal the timeline before close(), or synchronize first"
                .formatted(hold.placed().directive()));
    EnqueueSite site = hold.queue().sites.at(hold.position());
    return Failure.at(hold.queue().name, hold.position(), Fault.of(Mishap.STRANDED, cause, site));
  }

  private static List<QueueState<?>> incomplete(Stream<QueuePoint> points) {
    return points
        .filter(point -> !point.isComplete())
        .<QueueState<?>>map(point -> point.queue)
        .toList();
  }
}
