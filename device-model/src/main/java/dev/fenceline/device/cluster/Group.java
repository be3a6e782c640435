package dev.fenceline.device.cluster;

import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.Parker;
import java.util.List;

/** What one group keeps in shared memory. */
final class Group {
  /**
   * Two bits. The leader writes it and all members read it, with plain accesses: the first local
   * barrier orders a round's loads before its store, and the second that before the next loads.
   */
  final PaddedLong counter = new PaddedLong(0);

  final Phase local;
  private final Phase even;
  private final Phase odd;

  /**
   * All groups' slots lie together, so a leader's signal also fetches its own slot, and several
   * others'.
   */
  Group(Shape shape, int number, long[] slots, Parker parker) {
    local =
        new Phase(
            Phase.newWords(1), 0, shape.members(), new ParkedMembers(shape.members(), parker));
    even =
        new Phase(
            slots, 2 * number, shape.groups() - 1, new ParkedMembers(shape.members(), parker));
    odd =
        new Phase(
            slots, 2 * number + 1, shape.groups() - 1, new ParkedMembers(shape.members(), parker));
  }

  /** Returns the slot that the counter's low bit picks. */
  Phase slot(int generation) {
    return (generation & 1) == 0 ? even : odd;
  }

  List<Phase> phases() {
    return List.of(local, even, odd);
  }
}
