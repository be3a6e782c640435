package dev.fenceline.executor.programs;

/** A command, a wait, a signal or a callback in a {@link ModelQueue}. */
abstract class Slot {
  final ModelQueue queue;
  final ModelEpoch epoch;
  final int index;

  /** Whether a cancel has dropped it. */
  boolean dropped;

  /** The queue's epoch at that cancel. */
  ModelEpoch droppedIn;

  Slot(ModelQueue queue) {
    this(queue, 0);
  }

  /** The offset is its place in a batch. */
  Slot(ModelQueue queue, int offset) {
    this.queue = queue;
    this.epoch = queue.epoch;
    this.index = queue.slots.size() + offset;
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
