package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Padded;
import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.Spin;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * How producers add tasks without the lock, and without touching any key's state.
 *
 * <pre>
 *   taken  &lt;=  top.sequence  &lt;=  limit
 * </pre>
 *
 * <p>A producer accepts its task by one compare-and-set on the top of a stack. It may do that only
 * below the limit, which the lock's holder keeps so low that all those tasks would fit even if they
 * were of one key. So a pushed task is never refused. The holder takes tasks by reading the top,
 * and leaves that cache line to the producers.
 *
 * <p>The limit only rises. To stop the pushes, the holder swaps in a marker whose sequence is the
 * limit. A producer's compare-and-set either comes before that swap, or fails. Unless stated, the
 * methods are for the lock's holder.
 */
final class TaskInbox extends Padded {
  private static final VarHandle TOP = Handles.of(MethodHandles.lookup(), "top", Task.class);

  /** Lets the producer that won keep the cache line for a run of tasks. */
  private static final int BACKOFF_SPINS = 64;

  /**
   * Producers replace it, and so does a revocation. That pairs with the load in {@link #takeAll}.
   */
  private volatile Task top;

  /** Raised by the lock's holder. A producer that loads an old value only takes the lock sooner. */
  private final PaddedLong limit;

  /** The sequence of the last task that has been taken. */
  private final PaddedLong taken;

  TaskInbox(int firstSequence) {
    top = marker(firstSequence);
    limit = new PaddedLong(firstSequence);
    taken = new PaddedLong(firstSequence);
  }

  /** Any thread. Lock-free. Returns false at the limit. */
  boolean tryPush(Task task) {
    while (true) {
      Task below = top;
      if ((int) limit.get() - below.sequence <= 0) {
        return false;
      }
      task.next = below;
      task.sequence = below.sequence + 1;
      if (TOP.compareAndSet(this, below, task)) {
        return true;
      }
      Spin.backOff(BACKOFF_SPINS);
    }
  }

  /** Any thread. */
  boolean hasRoom() {
    return (int) limit.get() - top.sequence > 0;
  }

  /** How many tasks have not been taken. */
  int size() {
    return top.sequence - (int) taken.getPlain();
  }

  /** Returns the oldest task, from which the others follow, or null. */
  @Nullable Task takeAll() {
    return takeUpTo(top);
  }

  /** Like {@link #takeAll}, and accepts no further push until {@link #allow}. */
  @Nullable Task revokeAndTakeAll() {
    int end = (int) limit.get();
    Task last = top;
    if (last.sequence != end) {
      last = (Task) TOP.getAndSet(this, marker(end));
    }
    Task oldest = takeUpTo(last);
    taken.setPlain(end);
    return oldest;
  }

  /**
   * Lets so many tasks follow those that have been taken. It leaves a limit that is high enough.
   */
  void allow(int tasks) {
    int from = (int) taken.getPlain();
    if ((int) limit.get() - from < tasks - tasks / 2) {
      limit.set(from + (long) tasks);
    }
  }

  private @Nullable Task takeUpTo(Task last) {
    Task oldest = null;
    Task task = last;
    for (int left = last.sequence - (int) taken.getPlain(); left > 0; left--) {
      Task older = requireNonNull(task.next);
      task.next = oldest;
      oldest = task;
      task = older;
    }
    taken.setPlain(last.sequence);
    return oldest;
  }

  private static Task marker(int sequence) {
    Task marker = new Task(null, null, null);
    marker.sequence = sequence;
    return marker;
  }
}
