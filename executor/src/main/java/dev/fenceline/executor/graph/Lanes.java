package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.ChildQueue;
import dev.fenceline.executor.core.QueueSettings;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.lifecycle.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The child queues through which a launch reaches the hardware queues. A queue runs one launch at a
 * time, so all its launches share them, of whatever graph.
 *
 * @param home the one beside the queue itself, for a graph that goes as one batch
 * @param free those over which commands spread that are not pinned; the home lane may be one
 * @param pinned those for the others, by hardware queue
 */
record Lanes<C>(ChildQueue<C> home, List<ChildQueue<C>> free, Map<Integer, ChildQueue<C>> pinned) {
  /**
   * How many there are on a device that is not in order. It runs many commands at once, and a lane
   * tells only when all of its batch have ended.
   */
  private static final int OUT_OF_ORDER = 64;

  /** Opens those that the queue does not have yet. */
  static <C> Lanes<C> of(Plan plan, Engine<C> engine, QueueState<C> queue) {
    Map<Integer, ChildQueue<C>> pinned = plan.pins.isEmpty() ? Map.of() : new TreeMap<>();
    if (!plan.pins.isEmpty()) {
      int last = plan.pins.lastKey();
      if (last >= engine.hardwareQueues()) {
        throw new IllegalArgumentException(
            "%s is pinned to hardware queue %d, and the device has %d: pin it to a lower one"
                .formatted(
                    plan.steps.get(requireNonNull(plan.pins.get(last))).describe(),
                    last,
                    engine.hardwareQueues()));
      }
      plan.pins.keySet().forEach(index -> pinned.put(index, pinnedLane(engine, queue, index)));
    }
    ChildQueue<C> home =
        requireNonNull(queue.children().getOrOpen(0, () -> tryOpen(engine, queue, 0)));
    int most = Math.max(engine.hardwareQueues(), queue.isInOrder() ? 1 : OUT_OF_ORDER);
    int wanted = Math.min(plan.unpinnedChains, most);
    List<ChildQueue<C>> free = new ArrayList<>(wanted);
    int first = wanted > 1 && doLanesMove(engine, queue) ? 1 : 0;
    for (int i = 0; i < most && free.size() < wanted; i++) {
      int number = first + i;
      ChildQueue<C> lane = queue.children().getOrOpen(number, () -> tryOpen(engine, queue, number));
      if (lane != null) {
        free.add(lane);
      }
    }
    return new Lanes<>(home, free, pinned);
  }

  /** Then neither a stuck neighbour nor a slow node holds a branch up while a thread is free. */
  private static boolean doLanesMove(Engine<?> engine, QueueState<?> queue) {
    return engine.hasHostThreads() && !queue.settings.exclusive();
  }

  private static <C> ChildQueue<C> pinnedLane(Engine<C> engine, QueueState<C> queue, int index) {
    String name = queue.name + ", pinned nodes";
    ChildQueue<C> lane =
        queue.children().getOrOpen(~index, () -> engine.tryOpenChild(queue, name, index));
    if (lane == null) {
      throw new IllegalStateException(
          "a node is pinned to hardware queue %d, which another queue than %s has exclusively: pin it elsewhere"
              .formatted(index, queue));
    }
    return lane;
  }

  /** Returns null for a hardware queue that is another's exclusively. */
  private static <C> @Nullable ChildQueue<C> tryOpen(
      Engine<C> engine, QueueState<C> queue, int number) {
    String name = queue.name + ", graph lane " + number;
    int own = queue.placement.hardwareQueue();
    if (number == 0) {
      return engine.tryOpenChild(queue, name, own);
    }
    return engine.tryOpenChild(
        queue,
        name,
        doLanesMove(engine, queue)
            ? QueueSettings.MOVING
            : (own + number) % engine.hardwareQueues());
  }
}
