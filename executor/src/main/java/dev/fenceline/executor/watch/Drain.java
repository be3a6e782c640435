package dev.fenceline.executor.watch;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.dispatch.FastForward;
import dev.fenceline.executor.dispatch.Halt;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Mishap;
import dev.fenceline.executor.point.Point;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.Directives.Placed;
import dev.fenceline.executor.state.QueuePoint;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.executor.step.Callback;
import dev.fenceline.executor.thread.Role;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Closes some queues and waits for them, until a deadline, or with none until nothing can progress.
 * Only a queue with a directive can come to that, and no event says when, so the wait for such a
 * queue looks now and then. So does the wait for a stepped device, whose time it has to move.
 */
public final class Drain<C> {
  private static final long FIRST_PAUSE_NANOS = 1_000_000;
  private static final long LONGEST_PAUSE_NANOS = 32_000_000;
  private static final long NO_TICKET = 0;

  private final Map<QueueControl<C>, QueuePoint> ends = new LinkedHashMap<>();
  private final List<QueueState<C>> withDirectives;
  private final Lull lull;
  private final FastForward<C> time;
  private long ticket = NO_TICKET;
  private long pause = FIRST_PAUSE_NANOS;

  public Drain(List<QueueControl<C>> queues, Lull lull, FastForward<C> time) {
    this.time = time;
    this.lull = lull;
    queues.forEach(QueueControl::closeAsync);
    queues.forEach(queue -> ends.put(queue, queue.state.tailPoint()));
    withDirectives =
        queues.stream().map(queue -> queue.state).filter(Drain::mayHaveDirectives).toList();
  }

  /** Waits through interrupts, and returns false at the deadline. */
  public boolean await(Deadline deadline) {
    ends.forEach((queue, end) -> Uninterruptibly.await(() -> await(queue, end, deadline)));
    return ends.values().stream().allMatch(Point::isComplete);
  }

  private void await(QueueControl<C> queue, QueuePoint end, Deadline deadline)
      throws InterruptedException {
    boolean mayStrand = deadline == Deadline.NEVER && mayHaveDirectives(queue.state);
    if (!mayStrand && !time.isNeeded()) {
      queue.await(end, deadline);
      return;
    }
    Role.noteBlockedOn(deadline == Deadline.NEVER ? end : null);
    try {
      while (!end.isComplete() && !deadline.hasPassed()) {
        runTimeForward(end, deadline);
        if (!queue.await(end, deadline.atMost(pause))) {
          pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
          if (mayStrand) {
            giveUpIfAtRest();
          }
        }
      }
    } finally {
      Role.noteBlockedOn(null);
    }
  }

  /** Time stands while a closing queue's callback runs, or the outputs behind it would be late. */
  private void runTimeForward(QueuePoint end, Deadline deadline) {
    if (time.isNeeded()
        && time.runWhile(
            () ->
                !end.isComplete()
                    && !deadline.hasPassed()
                    && withDirectives.stream().noneMatch(Drain::isInACallback))) {
      pause = FIRST_PAUSE_NANOS;
    }
  }

  /**
   * One that has just ended counts too, until the dispatcher has passed it. One that is overdue
   * does not: its executor may be waiting for the time to move.
   */
  private static boolean isInACallback(QueueState<?> queue) {
    Placed first = queue.directives.pending().findFirst().orElse(null);
    return first != null
        && first.position() == queue.progress.settled.get()
        && first.position() < queue.acceptedTail()
        && first.directive() instanceof Callback callback
        && !callback.role.isWaiting()
        && !callback.isOverdue();
  }

  private static boolean mayHaveDirectives(QueueState<?> queue) {
    return queue.intake != null || queue.directives.hasPending();
  }

  private void giveUpIfAtRest() {
    // The lull is asked for only once it matters, and the queues are read again after it.
    if (ticket == NO_TICKET && holdsAtRest() != null) {
      ticket = lull.takeTicket();
    }
    Map<QueueControl<C>, Hold> holds =
        ticket != NO_TICKET && lull.hasCome(ticket) ? holdsAtRest() : null;
    if (holds != null) {
      giveUp(holds);
    }
  }

  /** The holds of the unfinished queues, or null if any of those may still move. */
  private @Nullable Map<QueueControl<C>, Hold> holdsAtRest() {
    List<QueueControl<C>> unfinished =
        ends.entrySet().stream()
            .filter(end -> !end.getValue().isComplete())
            .map(Map.Entry::getKey)
            .toList();
    WaitGraph graph = new WaitGraph();
    if (!graph.isAtRest(unfinished.stream().<QueueState<?>>map(queue -> queue.state).toList())) {
      return null;
    }
    Map<QueueControl<C>, Hold> holds = new LinkedHashMap<>();
    unfinished.forEach(queue -> holds.put(queue, requireNonNull(graph.holdOf(queue.state))));
    return holds;
  }

  /**
   * Fails the waits on timelines first, which lets all behind them drain. What is held even then
   * waits for a queue that is not closing, and can only be abandoned.
   */
  private void giveUp(Map<QueueControl<C>, Hold> holds) {
    boolean abandons = holds.values().stream().noneMatch(Hold::isWaitOnATimeline);
    holds.forEach(
        (queue, hold) -> {
          if (abandons || hold.isWaitOnATimeline()) {
            queue.feed.halt(new Halt(stranded(hold), hold.position(), abandons));
          }
        });
    ticket = NO_TICKET;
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
}
