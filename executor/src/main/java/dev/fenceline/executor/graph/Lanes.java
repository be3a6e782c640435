package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;

/**
 * The child queues through which a launch reaches the hardware queues. A queue runs one launch at a
 * time, so all its launches share them, of whatever graph.
 *
 * @param free those for commands that are not pinned; the first is beside the queue itself
 * @param pinned those for the others, by hardware queue
 */
record Lanes<C>(List<ChildQueue<C>> free, Map<Integer, ChildQueue<C>> pinned) {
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
    int wanted = Math.min(plan.unpinnedChains, engine.hardwareQueues());
    List<ChildQueue<C>> free = new ArrayList<>(wanted);
    for (int i = 0; i < engine.hardwareQueues() && free.size() < wanted; i++) {
      int number = i;
      ChildQueue<C> lane = queue.children().getOrOpen(number, () -> tryOpen(engine, queue, number));
      if (lane != null) {
        free.add(lane);
      }
    }
    return new Lanes<>(free, pinned);
  }

  private static <C> ChildQueue<C> pinnedLane(Engine<C> engine, QueueState<C> queue, int index) {
    return requireNonNull(
        queue
            .children()
            .getOrOpen(~index, () -> engine.openChild(queue, queue.name + ", pinned nodes", index)));
  }

  /**
   * On a host device the further lanes move, so that no stuck neighbour holds a launch up. Returns
   * null for a hardware queue that is another's exclusively.
   */
  private static <C> @Nullable ChildQueue<C> tryOpen(
      Engine<C> engine, QueueState<C> queue, int number) {
    String name = queue.name + ", graph lane " + number;
    int own = queue.placement.hardwareQueue();
    if (number == 0) {
      return engine.openChild(queue, name, own);
    }
    if (engine.hasHostThreads() && !queue.settings.exclusive()) {
      return engine.openChild(queue, name, QueueSettings.MOVING);
    }
    int index = (own + number) % engine.hardwareQueues();
    return engine.hasExclusiveQueueOn(index) ? null : engine.openChild(queue, name, index);
  }
}
