package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The short way for a flood of tiny tasks. Sorting a task by its key takes longer than such a task
 * does, and a second thread would only wait for the lock. So one thread runs them in the order in
 * which they came, which is also each key's order, and no key is looked at.
 *
 * <pre>
 *   none --(tasks are quick, and many have come)--&gt; out --(all have run)--&gt; none
 *                                                  |  ^
 *                                  (its turn ends) v  | (its next turn)
 *                                                 paused
 * </pre>
 *
 * <p>That thread keeps the {@link KeyRunner}'s flag, so producers wake no other. It begins each
 * task as in a {@link KeyBatch}. Whoever needs to know about any key first <em>recalls</em> the
 * run, which gives its tasks to their keys and frees the flag. So does a timer, once one run has
 * been out for a millisecond or two, in case a task is slow or never ends. For the lock's holder
 * only.
 */
final class InboxRun extends TaskList {
  /** Fewer tasks than this are no flood, and say too little of how long the next will take. */
  static final int FEWEST_TASKS = 16;

  /** Up to this mean time of a task, one thread is faster than several that share the lock. */
  private static final long QUICK_NANOS = 300;

  private static final int MOST_DOUBT = 16;
  private static final int LEAST_SHRINKING = 256;
  private static final int MOST_LOOKS = 8;
  private static final int TASKS_TO_SIT_OUT = 1 << 20;

  /** Whether the last tasks that were timed were that quick. */
  boolean areTasksQuick;

  /** That of the thread that has it, while it is out. */
  @Nullable KeyBatch batch;

  /** How many batches in a row have not shown tasks to be quick. */
  private int doubt = MOST_DOUBT;

  /** No producer waits for a run until so many tasks have been accepted, or one goes out. */
  private long unlikelyUntil;

  /** Counts the times that it has gone out. */
  private long serial;

  private long serialAtLastLook;

  /** For a run that has tasks. */
  void goOut(KeyBatch own) {
    batch = own;
    serial++;
    unlikelyUntil = 0;
    own.beginRun();
  }

  /** For its thread, which has run so many tasks, and has come to the given one. */
  void onReturned(int ran, @Nullable Task next) {
    batch = null;
    first = next;
    size -= ran;
    if (size == 0) {
      requireNonNull(last).clear();
      last = null;
    }
  }

  /** Ends the run, and returns its first task after some that have ended. */
  @Nullable Task takeAfter(int ended) {
    Task task = first;
    for (int i = 0; i < ended; i++) {
      task = requireNonNull(task).next;
    }
    first = null;
    last = null;
    batch = null;
    size = 0;
    return task;
  }

  void noteTime(int tasks, long nanos) {
    boolean wereQuick = nanos < QUICK_NANOS * Math.max(tasks, FEWEST_TASKS);
    areTasksQuick = wereQuick && (areTasksQuick || tasks >= FEWEST_TASKS);
    doubt = areTasksQuick ? 0 : Math.min(MOST_DOUBT, doubt + 1);
  }

  /** Whether tasks are quick, or were until just now. Their thread may only have been preempted. */
  boolean isLikely(long accepted) {
    return doubt < MOST_DOUBT && accepted >= unlikelyUntil;
  }

  /** No run can be expected, until tasks are seen to be quick again. */
  void ruleOut() {
    areTasksQuick = false;
    doubt = MOST_DOUBT;
  }

  /** For the timer: whether it has gone out since the last look. */
  boolean hasMoved() {
    boolean hasMoved = serial != serialAtLastLook;
    serialAtLastLook = serial;
    return hasMoved;
  }

  /** One producer's wait for a run to make room in the inbox. */
  final class ProducerWait {
    private final long serialAtStart = serial;
    private int pendingAtLastLook;
    private int looks;

    ProducerWait(int pending) {
      this.pendingAtLastLook = pending;
    }

    /**
     * Returns false if the producer should take the lock instead. No run can go out until the keys
     * have been worked off, so it goes on waiting while they shrink. If they do not, their threads
     * are stuck or their tasks add further ones, and no producer should wait again soon.
     */
    boolean shouldKeepWaiting(int pending, long accepted) {
      if (serial != serialAtStart) {
        return false; // Runs are going out, and other producers have taken the room each time.
      }
      boolean isShrinking = pendingAtLastLook - pending >= LEAST_SHRINKING;
      pendingAtLastLook = pending;
      if (isShrinking && ++looks < MOST_LOOKS) {
        return true;
      }
      ruleOut();
      if (!isShrinking) {
        unlikelyUntil = accepted + TASKS_TO_SIT_OUT;
      }
      return false;
    }
  }
}
