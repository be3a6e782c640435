package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The unsettled tasks of one key, a running one included. It exists only while there are any, or
 * the key is stopped. For the lock's holder only.
 */
final class KeyQueue extends TaskList implements Comparable<KeyQueue> {
  final Object key;

  // At most one of these two is set: where it waits for a turn, or the batch that has its first
  // tasks.
  @Nullable ReadyKeys readyIn;
  @Nullable KeyBatch batch;

  /**
   * Null until it has had a turn. From then on it is sorted by the next two fields, and this names
   * the priority's list in which its time was counted.
   */
  @Nullable ReadyKeys timedBy;

  long usedNanos;
  long serial;

  /** About the most that one of its last few tasks was charged. */
  long recentNanos;

  /** How many producers wait for any one slot of it, so that each task must settle as it ends. */
  int impatientProducers;

  /** Most keys have no event, wait or failure, so this is made at the first. */
  @Nullable KeyProgress progress;

  KeyQueue(Object key) {
    this.key = key;
  }

  Task removeFirst() {
    Task task = requireNonNull(first);
    first = task.next;
    if (first == null) {
      last = null;
    }
    size--;
    return task;
  }

  /** Takes out all tasks but a running one, and returns the first of them, or null. */
  @Nullable Task removeUnbegun() {
    Task running = batch == null ? null : first;
    Task unbegun = running == null ? first : running.next;
    if (running != null) {
      running.next = null;
    }
    first = running;
    last = running;
    size = running == null ? 0 : 1;
    return unbegun;
  }

  /** Why it is stopped, or null. */
  @Nullable Failure stop() {
    return progress == null ? null : progress.epoch.stop.failure;
  }

  @Override
  public int compareTo(KeyQueue other) {
    int byTime = Long.compare(usedNanos, other.usedNanos);
    return byTime != 0 ? byTime : Long.compare(serial, other.serial);
  }
}
