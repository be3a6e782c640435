package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Callback;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at the queues of an executor that are held by a wait or a callback. */
final class HoldSurvey {
  private static final int NAMED = 4;

  private final WaitGraph graph = new WaitGraph();
  private final List<QueueState<?>> queues;

  private final Map<QueueState<?>, Long> upstream = new HashMap<>();

  /** As of the survey, so that one which this very look gives up excuses its dependants still. */
  private final Set<QueueState<?>> givenUp = new HashSet<>();

  /** Worked out only when asked for. */
  private @Nullable List<List<Hold>> cycles;

  HoldSurvey(List<? extends QueueControl<?>> queues) {
    this.queues = queues.stream().<QueueState<?>>map(queue -> queue.state).toList();
  }

  /**
   * Null if the queue is not held. A timeline that rises, or another executor that moves, is
   * progress.
   */
  @Nullable Suspect suspect(QueueControl<?> queue) {
    Hold hold = graph.holdOf(queue.state);
    if (hold == null) {
      return null;
    }
    Stream<Long> ofForeignQueues =
        graph.endersOf(hold).stream()
            .filter(ender -> isForeign(ender, hold))
            .map(ender -> upstream.computeIfAbsent(ender, key -> graph.progressFrom(List.of(key))));
    graph.endersOf(hold).stream().filter(QueueState::isStuck).forEach(givenUp::add);
    Object progress =
        List.of(
            Stream.concat(hold.timelineValues(), ofForeignQueues).toList(),
            graph.endersOf(hold).stream().filter(givenUp::contains).count());
    return new Suspect(queue, hold.position(), progress, () -> diagnose(hold));
  }

  List<List<Hold>> cycles() {
    if (cycles == null) {
      cycles = graph.cyclesFrom(queues);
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
    Optional<List<Hold>> cycle = cycles().stream().filter(each -> each.contains(hold)).findAny();
    if (cycle.isPresent()) {
      return inCycle(hold, cycle.get());
    }
    Callback callback = hold.callback();
    if (callback != null) {
      Thread runner = callback.runner();
      String detail =
          "callback "
              + Labels.of(hold.queue(), callback.task)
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
    List<QueueState<?>> enders = graph.endersOf(leaf);
    if (enders.isEmpty() && !leaf.coversWork()) {
      return new Stall(
          Stall.Kind.UNSIGNALLED_TIMELINE,
          hold.position(),
          "it waits for " + leaf + ", and no queue is going to signal that");
    }
    return enders.stream().allMatch(ender -> isForeign(ender, hold) || givenUp.contains(ender))
        ? new Stall(
            Stall.Kind.EXTERNAL_WAIT,
            hold.position(),
            "it waits for " + leaf + ", which this executor can do no more for")
        : null;
  }

  /** Only a cycle's first queue of this executor reports it. */
  private static @Nullable Stall inCycle(Hold hold, List<Hold> cycle) {
    int index = cycle.indexOf(hold);
    if (!cycle.subList(0, index).stream().allMatch(before -> isForeign(before.queue(), hold))) {
      return null;
    }
    List<Hold> fromHere = new ArrayList<>(cycle);
    Collections.rotate(fromHere, -index);
    return new Stall(
        Stall.Kind.WAIT_CYCLE, hold.position(), "it is in a cycle of waits: " + describe(fromHere));
  }

  private static boolean isForeign(QueueState<?> queue, Hold hold) {
    return !queue.placement.sharesDeviceWith(hold.queue().placement);
  }
}
