package dev.fenceline.executor.keyed;

import dev.fenceline.executor.core.HostThread;
import dev.fenceline.executor.core.PendingBatches;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.PaddedLong;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that one thread has been handed, which it runs without the lock. They may be of several
 * keys, and stay in their keys' queues until they settle.
 *
 * <pre>
 *   0 ... settled ... begun - 1 ... size
 *          (ended)   (running)  (not begun)
 * </pre>
 *
 * <p>The thread begins each task by a compare-and-set on {@code begun}, which also publishes the
 * end of the task before. The lock's holder can <em>recall</em> the batch by swapping that count
 * for a mark. So exactly one of the two wins each task, and a task that never ends keeps nothing
 * but its own key. The first task counts as begun from the start, so recalls cannot keep the thread
 * from working.
 *
 * <p>The other fields are guarded by the lock, unless stated.
 */
final class KeyBatch extends Link {
  static final int LARGEST = 64;

  private static final long RECALLED = -1;

  final HostThread<Runnable> host;

  // The batch's thread reads a task once it has begun it, and then writes how long it took.
  final @Nullable Task[] tasks = new Task[LARGEST];
  final long[] nanos = new long[LARGEST];

  final @Nullable KeyQueue[] keys = new KeyQueue[LARGEST];
  int size;
  int settled;

  // Where its keys came from, when, and who runs them.
  @Nullable ReadyKeys source;
  boolean isFresh;
  long filledAt;
  @Nullable Thread thread;

  /** Its running task, if the watchdog has been shown that. */
  PendingBatches.@Nullable Item watched;

  private final PaddedLong begun = new PaddedLong(RECALLED);

  /** The most tasks that it is given next. It grows while they all run within a turn. */
  private int limit = 1;

  KeyBatch(HostThread<Runnable> host) {
    this.host = host;
  }

  /**
   * For the batch's thread: takes the first tasks of some ready keys, of which there is at least
   * one.
   *
   * @param mostKeys this thread's share of them
   * @param isSingle whether to take just one task
   */
  void fill(ReadyKeys ready, int mostKeys, boolean isSingle, long now) {
    source = ready;
    isFresh = ready.areFreshKeysDue();
    filledAt = now;
    thread = Thread.currentThread();
    int most = isSingle ? 1 : limit;
    boolean hasRoom = true;
    for (int count = 0; hasRoom && count < mostKeys; count++) {
      KeyQueue key = ready.poll(isFresh);
      hasRoom = key != null && addTasksOf(key, most);
    }
    if (keys[0] != keys[size - 1]) {
      ready.sharedBatches.addLast(this);
    }
    begun.setPlain(1);
  }

  /** For the batch's thread: it is to run an {@link InboxRun}, and has no keys meanwhile. */
  void beginRun() {
    thread = Thread.currentThread();
    begun.setPlain(1);
  }

  /** After a recall of that run: its running task is now all of this batch. */
  void adopt(KeyQueue key, Task running, ReadyKeys ready) {
    source = ready;
    isFresh = true;
    key.batch = this;
    keys[0] = key;
    tasks[0] = running;
    size = 1;
  }

  /** For the batch's thread, without the lock, once the task before has ended. */
  boolean tryBegin(int index) {
    return begun.compareAndSet(index, index + 1L);
  }

  /** Lets no further task begin. Returns how many have, of which the last may still be running. */
  int recall() {
    long before = begun.getAndSet(RECALLED);
    return before == RECALLED ? size : (int) before;
  }

  /** For the batch's thread, once it has run so many tasks. */
  void adaptLimit(int ran, boolean wasCutShort) {
    if (wasCutShort || ran == limit) {
      limit = Math.min(LARGEST, 2 * ran);
    }
  }

  /** The key of the task that is running, after a recall, or null if the batch is not in use. */
  @Nullable KeyQueue runningKey() {
    return size == 0 ? null : keys[size - 1];
  }

  /** Returns false if the batch must end here. It always does before a wait. */
  private boolean addTasksOf(KeyQueue key, int most) {
    key.batch = this;
    for (Task task = key.first; task != null; task = task.next) {
      keys[size] = key;
      tasks[size++] = task;
      if (size == most || task.endsABatch() || key.impatientProducers > 0) {
        return false;
      }
    }
    return true;
  }
}
