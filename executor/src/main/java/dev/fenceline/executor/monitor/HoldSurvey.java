package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Callback;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.monitor.WaitGraph.Enders;
import dev.fenceline.queues.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at the queues of an executor that are held by a wait or a callback. */
final class HoldSurvey {
  private static final int NAMED = 4;

  private final WaitGraph graph = new WaitGraph();
  private final List<Monitored> queues;
  private final ForeignProgress foreign;

  /** As of the survey, so that one which this very look gives up excuses its dependants still. */
  private final Map<Enders, Summary> summaries = new HashMap<>();

  /** Worked out only when asked for. */
  private @Nullable List<List<Hold>> cycles;

  /** The cycle that each queue is in. It is filled as the cycles are worked out. */
  private final Map<Monitored, List<Hold>> cycleOf = new HashMap<>();

  /**
   * The totals for a list of enders.
   *
   * @param foreignProgress a sum that changes whenever those of other executors get anywhere
   * @param givenUp how many have been given up
   * @param isBeyondHelp whether each is of another executor, or has been given up
   */
  private record Summary(long foreignProgress, int givenUp, boolean isBeyondHelp) {
    static final Summary OF_NONE = new Summary(0, 0, true);
  }

  /** It brings what is known of other executors up to date. */
  HoldSurvey(List<Monitored> queues, ForeignProgress foreign) {
    this.queues = queues;
    this.foreign = foreign;
    foreign.update(
        graph, graph.reachableFrom(this.queues).stream().filter(this::isForeign).toList());
  }

  /**
   * Null if the queue is not held. A timeline that rises, or another executor that moves, is
   * progress.
   */
  @Nullable Suspect suspect(Monitored queue) {
    Hold hold = graph.holdOf(queue);
    if (hold == null) {
      return null;
    }
    Object progress =
        List.of(
            hold.timelineValues().toList(),
            hold.obstacles().stream()
                .map(leaf -> summaryOf(graph.endersOf(leaf)))
                .map(summary -> List.of(summary.foreignProgress, summary.givenUp))
                .toList());
    return new Suspect(queue, hold.position(), progress, () -> diagnose(hold));
  }

  private List<List<Hold>> cycles() {
    if (cycles == null) {
      cycles = graph.cyclesFrom(queues);
      cycles.forEach(cycle -> cycle.forEach(hold -> cycleOf.put(hold.queue(), cycle)));
    }
    return cycles;
  }

  static String describe(List<Hold> cycle) {
    return cycle.stream()
        .map(
            hold ->
                "%s at position %d waits for %s"
                    .formatted(hold.queue(), hold.position(), Text.list(hold.obstacles(), NAMED)))
        .collect(Collectors.joining(" -> ", "", " -> back to " + cycle.get(0).queue()));
  }

  /**
   * A queue that waits for others of its own executor is not to blame, unless in a cycle, or they
   * have been given up.
   */
  private @Nullable Stall diagnose(Hold hold) {
    List<Hold> cycle = cycles().isEmpty() ? null : cycleOf.get(hold.queue());
    if (cycle != null) {
      return inCycle(hold, cycle);
    }
    Callback callback = hold.callback();
    if (callback != null) {
      Thread runner = callback.runner();
      String detail =
          "callback "
              + Labels.of(hold.queue().futures(), callback.task)
              + (runner == null
                  ? " has not been run by its executor"
                  : " is running on thread " + Text.of(runner));
      return new Stall(Stall.Kind.LONG_CALLBACK, hold.position(), detail, Stall.stackOf(runner));
    }
    return hold.obstacles().stream()
        .flatMap(leaf -> Stream.ofNullable(diagnose(hold, leaf)))
        .findFirst()
        .filter(stall -> hold.stillHolds())
        .orElse(null);
  }

  private @Nullable Stall diagnose(Hold hold, Leaf leaf) {
    Enders enders = graph.endersOf(leaf);
    if (enders == null && !leaf.coversWork()) {
      return new Stall(
          Stall.Kind.UNSIGNALLED_TIMELINE,
          hold.position(),
          "it waits for " + leaf + ", and no queue is going to signal that");
    }
    return summaryOf(enders).isBeyondHelp
        ? new Stall(
            Stall.Kind.EXTERNAL_WAIT,
            hold.position(),
            "it waits for " + leaf + ", which this executor can do no more for")
        : null;
  }

  /** Lists share their tails, so each node is summed once. */
  private Summary summaryOf(@Nullable Enders list) {
    Deque<Enders> unknown = new ArrayDeque<>();
    Enders node = list;
    for (; node != null && !summaries.containsKey(node); node = node.rest) {
      unknown.push(node);
    }
    Summary sum = summaries.getOrDefault(node, Summary.OF_NONE);
    for (Enders next : unknown) {
      boolean isForeign = isForeign(next.first);
      boolean isGivenUp = next.first.isStuck();
      long progress = isForeign ? foreign.lastMoveOf(next.first) : 0;
      sum =
          new Summary(
              sum.foreignProgress + progress,
              sum.givenUp + (isGivenUp ? 1 : 0),
              sum.isBeyondHelp && (isForeign || isGivenUp));
      summaries.put(next, sum);
    }
    return sum;
  }

  /** Only a cycle's first queue of this executor reports it. */
  private @Nullable Stall inCycle(Hold hold, List<Hold> cycle) {
    int index = 0;
    while (isForeign(cycle.get(index).queue())) {
      index++;
    }
    if (!cycle.get(index).equals(hold)) {
      return null;
    }
    List<Hold> fromHere = new ArrayList<>(cycle);
    Collections.rotate(fromHere, -index);
    return new Stall(
        Stall.Kind.WAIT_CYCLE, hold.position(), "it is in a cycle of waits: " + describe(fromHere));
  }

  private boolean isForeign(Monitored queue) {
    return !queue.placement().sharesDeviceWith(queues.get(0).placement());
  }
}
