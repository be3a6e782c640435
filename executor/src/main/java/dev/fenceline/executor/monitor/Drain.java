package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.DueCallback;
import dev.fenceline.executor.core.FailureRequest;
import dev.fenceline.executor.core.FastForward;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.Placement;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Waits for some queues or keys to reach their ends, for one thread that closes or drains them.
 *
 * <p>With no deadline, it gives up on waits that only another thread could still end. No event says
 * when it has come to that, so the wait for a queue with a directive looks now and then. It gives
 * up once three things hold. Every queue that it depends on is held by a wait. The executor has run
 * the commands that it had accepted, any of which might have signalled a timeline. And since then,
 * none of those queues and timelines has moved for the grace period.
 *
 * <p>It also moves a stepped device's time: that of its own device at once, and that of another
 * executor's once nobody else has moved it for the grace period.
 */
public final class Drain {
  private static final long FIRST_PAUSE_NANOS = 1_000_000;
  private static final long LONGEST_PAUSE_NANOS = 32_000_000;
  private static final long NO_TICKET = 0;

  private final Map<Monitored, Leaf> ends;
  private final QuiescenceDetector quiescence;
  private final FastForward<?> time;
  private final GracePeriod grace;

  private long ticket = NO_TICKET;
  private long pause = FIRST_PAUSE_NANOS;

  /** What the last look saw of all that the queues depend on, and since when it has been so. */
  private Snapshot snapshot = new Snapshot(0, 0, 0);

  private long stillSince;

  /** Whether the grace period has run out for another executor's stepped device. */
  private boolean stepsOtherDevices;

  /**
   * How long a close waits on work that stands still.
   *
   * @param nanos its length
   * @param clock what measures it
   */
  public record GracePeriod(long nanos, LongSupplier clock) {}

  public Drain(
      Map<Monitored, Leaf> ends,
      QuiescenceDetector quiescence,
      FastForward<?> time,
      GracePeriod grace) {
    this.time = time;
    this.quiescence = quiescence;
    this.grace = grace;
    this.ends = ends;
  }

  /** Waits through interrupts, and returns false at the deadline. */
  public boolean await(Deadline deadline) {
    for (Map.Entry<Monitored, Leaf> end : ends.entrySet()) {
      Uninterruptibly.await(() -> await(end.getKey(), end.getValue(), deadline));
    }
    for (Leaf end : ends.values()) {
      if (!end.isComplete()) {
        return false;
      }
    }
    return true;
  }

  private void await(Monitored queue, Leaf end, Deadline deadline) throws InterruptedException {
    boolean mayStrand = deadline == Deadline.NEVER && queue.mayHaveDirectives();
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
            look();
          }
        }
      }
    } finally {
      Role.noteBlockedOn(null);
    }
  }

  /** Time stands while a closing queue's callback runs, or the outputs behind it would be late. */
  private void runTimeForward(Leaf end, Deadline deadline) {
    if (time.isNeeded()
        && time.runWhile(
            () ->
                !end.isComplete()
                    && !deadline.hasPassed()
                    && time.dueCallbacks().stream().noneMatch(this::holdsTime))) {
      pause = FIRST_PAUSE_NANOS;
    }
  }

  /**
   * A callback that has just ended counts too, until the dispatcher has passed it. One that is
   * overdue does not: its executor may be waiting for the time to move.
   */
  private boolean holdsTime(DueCallback due) {
    return ends.containsKey(due.queue.control())
        && !due.role.isWaiting(grace.nanos)
        && !due.isOverdue.getAsBoolean();
  }

  /** Quiescence is asked for only once it matters, and the queues are read again after it. */
  private void look() {
    boolean wasQuiescent = ticket != NO_TICKET && quiescence.hasCome(ticket);
    List<Monitored> unfinished =
        ends.entrySet().stream()
            .filter(end -> !end.getValue().isComplete())
            .map(Map.Entry::getKey)
            .toList();
    WaitGraph graph = new WaitGraph();
    Set<Monitored> reached = graph.reachableFrom(unfinished);
    Snapshot seen = new Snapshot(reached.size(), graph.progressFrom(unfinished), timesOf(reached));
    boolean moved = !seen.equals(snapshot);
    boolean isAtRest = graph.isAtRest(unfinished);
    long now = grace.clock.getAsLong();
    snapshot = seen;
    if (moved || (isAtRest && !wasQuiescent)) {
      stillSince = now;
    }
    boolean isOverdue = !moved && now - stillSince >= grace.nanos;
    if (moved || !isAtRest) {
      ticket = NO_TICKET;
    } else if (ticket == NO_TICKET) {
      ticket = quiescence.takeTicket();
    } else if (wasQuiescent && isOverdue) {
      giveUp(unfinished, graph);
    }
    if (!isAtRest
        && (isOverdue || stepsOtherDevices)
        && reached.stream().anyMatch(queue -> otherTimeOf(queue) != null)) {
      reached.stream()
          .flatMap(queue -> Stream.ofNullable(graph.holdOf(queue)))
          .forEach(hold -> stepOtherDevicesFor(hold, graph));
    }
  }

  /** A sum that changes whenever somebody steps the device of one of these queues. */
  private static long timesOf(Set<Monitored> queues) {
    return queues.stream()
        .map(queue -> queue.placement())
        .filter(where -> where.steppedTime() != null && where.device().clock().isPresent())
        .mapToLong(where -> where.device().readClock())
        .sum();
  }

  private void stepOtherDevicesFor(Hold hold, WaitGraph graph) {
    for (Leaf obstacle : hold.obstacles()) {
      Leaf awaited = obstacle.origin();
      for (WaitGraph.Enders list = graph.endersOf(awaited); list != null; list = list.rest) {
        Monitored ender = list.first;
        Placement.SteppedTime other = otherTimeOf(ender);
        if (other != null
            && other.runWhile(() -> !awaited.isComplete() && hasWorkOnDevice(ender))) {
          stepsOtherDevices = true;
          pause = FIRST_PAUSE_NANOS;
        }
      }
    }
  }

  private static boolean hasWorkOnDevice(Monitored queue) {
    return queue instanceof QueueControl<?> control && control.state.hasWorkOnDevice();
  }

  /** Null unless the queue is on another executor's stepped device. */
  private Placement.@Nullable SteppedTime otherTimeOf(Monitored queue) {
    Placement own = ends.keySet().iterator().next().placement();
    return queue.placement().sharesDeviceWith(own) ? null : queue.placement().steppedTime();
  }

  /**
   * Fails the waits on timelines first, which lets all behind them drain. What is held even then
   * waits for a queue that is not closing, and can only be abandoned. A queue that depends on a
   * stage is left to end with that stage.
   */
  private void giveUp(List<Monitored> unfinished, WaitGraph graph) {
    Map<Monitored, Hold> holds = new LinkedHashMap<>();
    Set<Monitored> onAStage = graph.dependingOn(unfinished, graph::awaitsAStage);
    for (Monitored queue : unfinished) {
      if (!onAStage.contains(queue)) {
        holds.put(queue, requireNonNull(graph.holdOf(queue)));
      }
    }
    boolean abandons = holds.values().stream().noneMatch(Hold::isWaitOnATimeline);
    holds.forEach(
        (queue, hold) -> {
          if (abandons || hold.isWaitOnATimeline()) {
            queue.requestFailure(new FailureRequest(stranded(hold), hold.position(), abandons));
          }
        });
    ticket = NO_TICKET;
    pause = FIRST_PAUSE_NANOS;
  }

  private Failure stranded(Hold hold) {
    CancellationException cause =
        new CancellationException(
            ("no queue could end %s, and nothing moved for %s: signal the timeline sooner,"
                    + " synchronize first, or raise closeGracePeriod")
                .formatted(hold.placed().directive(), Duration.ofNanos(grace.nanos)));
    return hold.queue().failureAt(hold.position(), FaultKind.STRANDED, cause);
  }

  /** Sums that change whenever a queue, a timeline or a stepped device's time moves. */
  private record Snapshot(int queues, long positionsAndValues, long steppedTimes) {}
}
