package dev.fenceline.executor.core;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.QueueSettings.Mode;
import java.util.Set;

/** Where a wait is carried out. Every route but the first needs its source submitted first. */
enum WaitRoute {
  /** The dispatcher holds the queue until the source has settled. Always correct. */
  SOFTWARE,

  /** The source is ahead on the same in-order hardware queue, so only its outcome is checked. */
  IN_ORDER,

  /** The hardware queue itself waits, which only an exclusive queue may make it do. */
  DEVICE;

  /**
   * An event that ends at a wait must not queue behind other commands, hence {@code commandIsNext}:
   * only a wait that a command follows may go in order.
   */
  static WaitRoute choose(
      QueueState<?> queue, QueuePoint source, Set<Trait> traits, boolean commandIsNext) {
    Placement own = queue.placement;
    Placement other = source.queue.placement;
    // A synchronous producer looks for unmet waits among those held in software.
    if (!own.sharesDeviceWith(other) || queue.settings.is(Mode.SYNCHRONOUS)) {
      return SOFTWARE;
    }
    if (own.hardwareQueue() == other.hardwareQueue()) {
      return traits.contains(Trait.CAN_SKIP) && commandIsNext ? IN_ORDER : SOFTWARE;
    }
    return queue.settings.exclusive() && traits.contains(Trait.DEVICE_WAITS) ? DEVICE : SOFTWARE;
  }
}
