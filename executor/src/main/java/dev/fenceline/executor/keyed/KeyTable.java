package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.DecoratedTask;
import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.HostThread;
import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.core.PendingBatches;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.service.AsyncTasks;
import dev.fenceline.executor.trace.HardwareQueueMeter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The keys that have work or are stopped, and each step in their lives. This is plain
 * single-threaded code, for the holder of the {@link KeyScheduler}'s lock.
 *
 * <pre>
 *   (absent) --(a task)--&gt; ready --(a thread fills its batch)--&gt; handed out
 *       ^                   ^  ^                                    |
 *       |                   |  +------- (it has more tasks) --------+
 *       |       (the wait is met)                                   |
 *       |                   +---- held &lt;-- (its next is a wait) ----+
 *       +-------------------------- (it has no more) ---------------+
 * </pre>
 *
 * <p>Only the first tasks of a key are ever handed out, and to one batch at a time. That keeps them
 * in order, and the lock passes on what each did. Whatever changes a key that is handed out first
 * recalls that batch, so all that is then left of the key on a thread is one running task.
 *
 * <p>A failed wait stops a key, and so may a failed task, the watchdog and a close. That drops its
 * tasks, and it stays here until a reset. A cancel drops them too, but the key goes on.
 */
final class KeyTable {
  /** Another thread takes the keys of a batch that has been out for this long. */
  private static final long STALE_NANOS = 100_000;

  /** A map never shrinks, so one that has had more keys than this is replaced once it is empty. */
  private static final int MOST_KEYS_OF_A_KEPT_MAP = 16_384;

  final ReadyKeys high = new ReadyKeys();
  final ReadyKeys normal = new ReadyKeys();
  final Room room;
  final InboxRun run = new InboxRun();

  // The totals. Waits count as tasks do.
  long accepted;
  long failed;
  long skipped;

  // The gauges.
  int busyKeys;
  int heldKeys;

  private final Set<KeyQueue> stopped = new LinkedHashSet<>();
  private Map<Object, KeyQueue> keys = new HashMap<>();

  /** The most keys that the map has had. */
  private int mostKeys;

  private final List<KeyBatch> batches = new ArrayList<>();
  private final KeyScheduler scheduler;
  private final TaskInbox inbox;
  private final HardwareQueueMeter totals;

  /** Runs an action once the lock has been released. */
  private final Executor later;

  KeyTable(KeyScheduler scheduler, TaskInbox inbox, Executor later) {
    this.scheduler = scheduler;
    this.inbox = inbox;
    this.later = later;
    this.room = new Room(scheduler.options.capacity(), scheduler.options.keyCapacity());
    this.totals = scheduler.context.placement().meter();
  }

  Collection<KeyQueue> stoppedKeys() {
    return stopped;
  }

  /** A copy of the keys that have work or are stopped, as of now. */
  List<KeyQueue> list() {
    catchUp();
    return keys.values().stream().filter(key -> key.size > 0 || key.stop() != null).toList();
  }

  /** The point after each key's tasks. An idle key is here only if it still covers some work. */
  List<MonitoredPoint> recordEach() {
    catchUp();
    return keys.values().stream().<MonitoredPoint>map(this::record).toList();
  }

  /**
   * Null for a key that is idle. Otherwise none of its tasks is in a batch, unless it is running.
   */
  @Nullable KeyQueue find(Object key) {
    takeIn();
    KeyQueue found = keys.get(key);
    if (found == null || found.batch == null) {
      return found;
    }
    recall(found.batch);
    return keys.get(key);
  }

  /** For a task that is added under the lock. Null for a key that is idle. */
  @Nullable KeyQueue findToAdd(Object key) {
    closeInbox();
    return keys.get(key);
  }

  KeyProgress progressOf(KeyQueue key) {
    if (key.progress == null) {
      key.progress = new KeyProgress(scheduler, key);
    }
    return key.progress;
  }

  KeyBatch newBatch(HostThread<Runnable> host) {
    KeyBatch batch = new KeyBatch(host);
    batches.add(batch);
    return batch;
  }

  /** Gives the tasks in the inbox to their keys. */
  void takeIn() {
    recallRun();
    route(inbox.takeAll());
  }

  /** Also makes producers take the lock, until the scheduler allows pushes again. */
  void closeInbox() {
    recallRun();
    route(inbox.revokeAndTakeAll());
  }

  /** How many tasks have not been given to their keys, and are on no thread. */
  int unsorted() {
    return inbox.size() + (run.batch == null ? run.size : 0);
  }

  /** A run looks at no key, so none may be ready, or behind a task that may be stuck. */
  boolean mayStartRun() {
    return run.areTasksQuick && !high.wantsAThread() && !normal.wantsAThread();
  }

  boolean hasReadyKeys() {
    return high.size() + normal.size() > 0;
  }

  /**
   * For a thread that holds the runner's flag: sends the run out with it, if that is worth while.
   * The tasks of keys that are here, such as held ones, still go to those.
   */
  boolean tryStartRun(KeyBatch batch) {
    if (!mayStartRun()) {
      return false;
    }
    if (run.size == 0 && inbox.size() >= InboxRun.FEWEST_TASKS) {
      Task oldest = inbox.takeAll();
      for (Task task = oldest, next; task != null; task = next) {
        next = task.next;
        if (task.endsABatch()) { // It has a future, which must not wait for the end of a run.
          run.ruleOut();
          recallRun();
          route(task);
          return false;
        }
        if (keys.isEmpty() || !mayBeHere(task)) {
          run.addLast(task);
        } else {
          giveToItsKey(task);
        }
      }
    }
    if (run.size > 0) {
      run.goOut(batch);
    }
    return run.size > 0;
  }

  /** For the run's thread, unless that has been recalled. */
  void finishRun(int ran, @Nullable Task next) {
    run.onReturned(ran, next);
    accepted += ran;
    totals.countFinished(ran);
  }

  /** Takes in the inbox, and settles every task that has ended. */
  void catchUp() {
    takeIn();
    for (int i = 0; i < batches.size(); i++) {
      recall(batches.get(i));
    }
  }

  /** Adds a task for which there is room. The key is as {@link #findToAdd} gave it. */
  void add(@Nullable KeyQueue found, Task task, @Nullable String name) {
    KeyQueue key =
        found != null ? found : keys.computeIfAbsent(requireNonNull(task.key), KeyQueue::new);
    if (name != null) {
      progressOf(key).name = name;
    }
    if (task.asWait() != null && key.last != null) {
      key.last.markAsBatchEnd();
    }
    boolean mustRecall = task.asWait() != null && key.batch != null;
    append(key, task);
    if (mustRecall) {
      recall(requireNonNull(key.batch));
    }
  }

  /** Returns false if no key of that priority is ready. */
  boolean fill(KeyBatch batch, ReadyKeys ready, long now) {
    KeyBatch oldest = ready.sharedBatches.first();
    while (oldest != null && (ready.size() == 0 || now - oldest.filledAt >= STALE_NANOS)) {
      recall(oldest);
      oldest = ready.sharedBatches.first();
    }
    if (ready.size() == 0) {
      return false;
    }
    int share = Math.max(1, ready.size() / scheduler.context.jobs().threadCount());
    batch.fill(ready, share, room.isAwaitedImpatiently(), now);
    return true;
  }

  /** For a batch's own thread, once it has run so many of the tasks. */
  void finish(KeyBatch batch, int ran) {
    if (batch.watched != null) {
      batch.watched.onCompleted();
      batch.watched = null;
    }
    takeBack(batch, ran, ran);
    batch.size = 0;
    batch.settled = 0;
  }

  /** Settles the tasks of a batch that have ended, and takes back those that have not begun. */
  void recall(KeyBatch batch) {
    if (batch.size > 0) {
      int begun = batch.recall();
      takeBack(batch, begun - 1, begun);
    }
  }

  /** After {@link #catchUp}: has the watchdog see each running task. */
  void showRunningTasks() {
    for (KeyBatch batch : batches) {
      KeyQueue key = batch.runningKey();
      PendingBatches watched = batch.host.pendingBatches();
      Runnable command = key == null ? null : requireNonNull(key.first).command;
      if (watched != null && command != null && batch.watched == null) {
        batch.watched =
            watched.addRunning(
                progressOf(requireNonNull(key)), command, requireNonNull(batch.thread));
      }
    }
  }

  /** The point after all of a key's tasks. The key is as {@link #find} gave it. */
  KeyPoint record(KeyQueue key) {
    if (key.last != null) {
      key.last.markAsBatchEnd();
    }
    KeyProgress progress = progressOf(key);
    return new KeyPoint(progress, progress.tail, progress.epoch, /* mayFail= */ true);
  }

  /** The point after one unsettled task that ends a batch. */
  KeyPoint pointAfter(KeyQueue key, Task task) {
    KeyProgress progress = progressOf(key);
    long position = progress.tail;
    if (task == key.first) {
      position = progress.settled() + 1; // A cancel may have left a gap behind it.
    } else {
      for (Task behind = task.next; behind != null; behind = behind.next) {
        position--;
      }
    }
    return new KeyPoint(progress, position, progress.epoch, /* mayFail= */ true);
  }

  /** For a key whose wait may be over, or whose loans have changed. */
  void lookAgain(KeyQueue key) {
    progressOf(key).readLoans();
    if (key.batch != null) {
      recall(key.batch);
    } else {
      advance(key, /* isReturned= */ false);
    }
  }

  /** Returns how many tasks and waits it dropped. The key is as {@link #find} gave it. */
  int cancel(KeyQueue key, Failure cancel) {
    int unbegun = key.size - (key.batch == null ? 0 : 1);
    if (unbegun > 0) {
      KeyProgress progress = progressOf(key);
      KeyEpoch epoch = progress.epoch;
      epoch.cancel = cancel.movedTo(progress.tail - unbegun);
      drop(key, cancel);
      progress.epoch = new KeyEpoch(epoch.stop);
      advance(key, /* isReturned= */ false);
    }
    return unbegun;
  }

  /**
   * Stops a key at its first unsettled position. Any batch that has it must have been recalled.
   *
   * @param givesUp whether a running task may never end, so that the key's events fail at once
   */
  void stop(KeyQueue key, Failure failure, boolean givesUp) {
    closeInbox(); // First, so that whoever learns of the failure is refused.
    KeyProgress progress = progressOf(key);
    KeyEpoch.Stop stop = progress.epoch.stop;
    if (stop.failure == null) {
      stop.failure = failure;
      stopped.add(key);
      room.onStopped(key);
    }
    if (givesUp && key.batch != null) {
      TaskFuture<?> ofRunning = requireNonNull(key.first).future();
      if (ofRunning != null) {
        ofRunning.skip(failure, progress.knownName());
      }
      stop.isGivenUp = true;
      later.execute(progress.settledWaiters::review);
    }
    drop(key, failure);
    advance(key, /* isReturned= */ false);
  }

  /** Returns why the key was stopped, or null if it was not. */
  @Nullable Failure reset(KeyQueue key) {
    Failure failure = key.stop();
    if (failure != null) {
      progressOf(key).epoch = new KeyEpoch(new KeyEpoch.Stop());
      stopped.remove(key);
      advance(key, /* isReturned= */ false);
    }
    return failure;
  }

  void countFailure() {
    failed++;
    totals.failed.incrementAndGet();
  }

  private void recallRun() {
    KeyBatch batch = run.batch;
    if (batch == null) {
      route(run.takeAfter(0));
      return;
    }
    int ended = batch.recall() - 1;
    scheduler.onRunRecalled();
    accepted += ended;
    totals.countFinished(ended);
    Task running = requireNonNull(run.takeAfter(ended));
    Task rest = running.next;
    KeyQueue key = lookUpForRunning(running);
    batch.adopt(key, running, scheduler.options.isHigh() ? high : normal);
    append(key, running);
    route(rest);
  }

  private void route(@Nullable Task oldest) {
    for (Task task = oldest, next; task != null; task = next) {
      next = task.next;
      giveToItsKey(task);
    }
  }

  private void giveToItsKey(Task task) {
    KeyQueue key = lookUpFor(task);
    if (key != null) {
      append(key, task);
    }
  }

  private boolean mayBeHere(Task task) {
    try {
      return keys.containsKey(task.key);
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError thrown) {
      return true; // The next look at that key fails the task.
    }
  }

  private KeyQueue lookUpForRunning(Task task) {
    Object key = requireNonNull(task.key);
    try {
      return keys.computeIfAbsent(key, KeyQueue::new);
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError thrown) {
      return new KeyQueue(key); // It is too late to fail the task, and no other can find this key.
    }
  }

  /**
   * The producer has returned, so a key whose {@code equals} or {@code hashCode} throws fails its
   * task.
   */
  private @Nullable KeyQueue lookUpFor(Task task) {
    Object key = requireNonNull(task.key);
    try {
      return keys.computeIfAbsent(key, KeyQueue::new);
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError thrown) {
      accepted++;
      totals.countFinished(1);
      countFailure();
      TaskFuture<?> future = task.future();
      if (future == null
          || !future.tryFail(key.getClass().getName(), Fault.ofAnUnnamedKey(thrown))) {
        String message =
            "%s dropped a task, since its key, a %s, could not be compared"
                .formatted(scheduler, key.getClass().getName());
        later.execute(
            () -> scheduler.context.futures().runAsContinuation(() -> Log.warn(message, thrown)));
      }
      abandon(task);
      return null;
    }
  }

  private void append(KeyQueue key, Task task) {
    Wait wait = task.asWait();
    KeyProgress progress = wait == null ? key.progress : progressOf(key);
    if (progress != null) {
      long position = progress.tail;
      if (wait != null) {
        progress.epoch.waits.add(new Placed(position, wait));
      }
      progress.tail = position + 1;
    }
    key.addLast(task);
    accepted++;
    onResized(key, key.size - 1);
    if (key.size == 1) {
      advance(key, /* isReturned= */ false);
    }
  }

  /**
   * Settles a batch's tasks before one index, and takes back those from another on. A task between
   * the two is running.
   */
  private void takeBack(KeyBatch batch, int ended, int kept) {
    int from = batch.settled;
    int size = batch.size;
    batch.unlink();
    batch.settled = ended;
    batch.size = kept;
    if (ended > from) {
      totals.countFinished(ended - from);
    }
    for (int i = from; i < ended; i++) {
      settleFirst(requireNonNull(batch.keys[i]), batch, batch.nanos[i]);
    }
    KeyQueue running = kept > ended ? batch.keys[ended] : null;
    KeyQueue previous = null;
    for (int i = size - 1; i >= from; i--) { // From the back, since returned keys go to the front.
      KeyQueue key = requireNonNull(batch.keys[i]);
      if (i < ended || i >= kept) {
        batch.keys[i] = null;
        batch.tasks[i] = null;
      }
      if (key != previous && key != running) {
        key.batch = null;
        advance(key, /* isReturned= */ true);
      }
      previous = key;
    }
  }

  private void settleFirst(KeyQueue key, KeyBatch batch, long nanos) {
    Task task = key.removeFirst();
    requireNonNull(batch.source).charge(key, nanos, batch.isFresh);
    onResized(key, key.size + 1);
    if (task.endsABatch()) {
      TaskFuture<?> future = task.future();
      if (future != null) {
        countSkipped(future.wasSkipped ? 1 : 0);
        future.onSettled();
      }
    }
    task.clear();
    publishProgress(key);
  }

  /** Puts a key where it now belongs, unless it is handed out. */
  private void advance(KeyQueue key, boolean isReturned) {
    if (key.batch != null) {
      return;
    }
    KeyProgress progress = key.progress;
    boolean isHeld = progress != null && passWaits(key, progress);
    boolean isHigh = scheduler.options.isHigh() || (progress != null && progress.isWithinALoan());
    ReadyKeys due = key.size == 0 || isHeld ? null : isHigh ? high : normal;
    if (key.readyIn != due) {
      if (key.readyIn != null) {
        key.readyIn.remove(key);
      }
      if (due != null) {
        due.add(key, isReturned);
      }
    }
    if (progress != null) {
      heldKeys += (isHeld ? 1 : 0) - (progress.isHeld ? 1 : 0);
      progress.isHeld = isHeld;
      progress.lendTo(
          isHeld && isHigh ? requireNonNull(requireNonNull(key.first).asWait()).source() : null,
          later);
    }
    if (key.size == 0 && (progress == null || mayForget(key, progress))) {
      forget(key);
    }
  }

  /** Passes the waits at the front that are complete. Returns true if one holds the key. */
  private boolean passWaits(KeyQueue key, KeyProgress progress) {
    for (Task task = key.first; task != null && task.asWait() != null; task = key.first) {
      Point source = requireNonNull(task.asWait()).source();
      Leaf obstacle = source.firstIncomplete();
      if (obstacle != null) {
        progress.watch(obstacle);
        return true;
      }
      Failure ofSource = source.failure();
      if (ofSource != null) {
        Failure failure = ofSource.inheritedByAKeyAt(progress.settled());
        scheduler.file(progress, failure);
        stop(key, failure, /* givesUp= */ false);
        break;
      }
      listSource(progress.epoch, progress.epoch.waits.element());
      key.removeFirst().clear();
      totals.countFinished(1);
      onResized(key, key.size + 1);
      publishProgress(key);
    }
    progress.watch(null);
    return false;
  }

  /**
   * A stage can succeed before the work that it follows, and the key's next event must cover that
   * too (G11).
   */
  private boolean mayForget(KeyQueue key, KeyProgress progress) {
    if (key.stop() != null) {
      return false;
    }
    Leaf covered =
        progress.epoch.sources.isEmpty() ? null : record(key).settled().firstIncomplete();
    progress.watch(covered);
    return covered == null;
  }

  private void forget(KeyQueue key) {
    mostKeys = Math.max(mostKeys, keys.size());
    try {
      keys.remove(key.key, key);
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError thrown) {
      // The key has changed since it was added. Its entry stays, and does no harm.
    }
    if (mostKeys > MOST_KEYS_OF_A_KEPT_MAP && keys.isEmpty()) {
      keys = new HashMap<>();
      mostKeys = 0;
    }
  }

  /** Drops all of a key's tasks that have not begun. */
  private void drop(KeyQueue key, Failure failure) {
    KeyProgress progress = progressOf(key);
    KeyEpoch epoch = progress.epoch;
    while (!epoch.waits.isEmpty()) {
      listSource(epoch, epoch.waits.element());
    }
    int before = key.size;
    Task task = key.removeUnbegun();
    while (task != null) {
      Task next = task.next;
      TaskFuture<?> future = task.future();
      if (future != null) {
        future.skip(failure, progress.knownName());
      }
      if (task.command != null) {
        countSkipped(1);
        scheduler.onDropped(task, failure);
      }
      abandon(task);
      task = next;
    }
    totals.countFinished(before - key.size);
    onResized(key, before);
    if (key.batch == null) {
      publishProgress(key);
    }
  }

  /** Lets go of a task that never will run. One that is itself a future must not stay pending. */
  private void abandon(Task task) {
    Runnable command = task.command == null ? null : DecoratedTask.unwrap(task.command);
    TaskFuture<?> future = task.future();
    if (future != null) {
      future.onSettled();
    } else if (command != null && AsyncTasks.hasAFuture(command)) {
      scheduler.context.futures().runAsContinuation(() -> AsyncTasks.cancelAnyFutureOf(command));
    }
    task.clear();
  }

  /**
   * Takes out an epoch's first wait. Its events go on covering whatever of the source can still
   * run.
   */
  private static void listSource(KeyEpoch epoch, Placed first) {
    Point source = ((Wait) first.directive()).source();
    if (!source.isOver()) {
      CoveredWork.of(source, first.position(), CoveredWork.lastSerial())
          .forEach(epoch.sources::add);
    }
    epoch.waits.remove();
  }

  private void publishProgress(KeyQueue key) {
    KeyProgress progress = key.progress;
    if (progress != null) {
      progress.settle(progress.tail - key.size);
      if (!progress.settledWaiters.isEmpty()) {
        later.execute(progress::wakeWaiters);
      }
    }
  }

  private void onResized(KeyQueue key, int before) {
    room.onResized(key, before);
    busyKeys += Integer.signum(key.size) - Integer.signum(before);
  }

  private void countSkipped(int tasks) {
    if (tasks > 0) {
      skipped += tasks;
      totals.skipped.addAndGet(tasks);
    }
  }
}
