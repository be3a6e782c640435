package dev.fenceline.proofs.programs;

/** A command or a wait in a {@link ModelQueue}. */
abstract class Slot {
  final ModelQueue queue;
  final ModelEpoch epoch;
  final int index;

  /** Whether a cancel has dropped it. */
  boolean dropped;

  Slot(ModelQueue queue) {
    this.queue = queue;
    this.epoch = queue.epoch;
    this.index = queue.slots.size();
  }

  /**
   * Called once all earlier slots are over. If this one is too, notes its outcome and returns true.
   */
  abstract boolean conclude();

  @Override
  public String toString() {
    return queue + "[" + index + "]";
  }
}
