package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.HostThread;
import dev.fenceline.executor.core.SharedJob;
import dev.fenceline.queues.MemoryReserve;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The job through which the device's threads run the keys of one priority. A thread releases the
 * job as its turn begins, so several can be in a turn at once, each with a {@link KeyBatch} of its
 * own.
 *
 * <p>A turn, and each batch in it, lasts as long as a queue's slice (G6). It reads the clock after
 * each task, which also tells how much time each key has had.
 */
final class KeyRunner extends SharedJob<Runnable> {
  private static final long URGENT_NANOS = 10_000;
  private static final long RELAXED_NANOS = 100_000;

  /** In a run, the clock is read once for so many tasks, unless the thread is wanted. */
  private static final int STRIDE = 64;

  private final KeyScheduler scheduler;
  private final KeyLock lock;
  private final KeyTable table;
  private final ReadyKeys ready;
  private final LongSupplier clock;

  /** By the index of their thread. Guarded by the lock. */
  private final @Nullable KeyBatch[] batches;

  /** Whether it has the keys' own priority, and so sees to the inbox. */
  private final boolean isOwn;

  /** Guarded by the lock. */
  private boolean isTimerSet;

  KeyRunner(KeyScheduler scheduler, KeyLock lock, KeyTable table, boolean isHigh) {
    super(scheduler.context.jobs(), isHigh);
    this.scheduler = scheduler;
    this.lock = lock;
    this.table = table;
    this.ready = isHigh ? table.high : table.normal;
    this.isOwn = isHigh == scheduler.options.isHigh();
    this.clock = scheduler.context.settings().clock();
    this.batches = new KeyBatch[scheduler.context.jobs().threadCount()];
  }

  /** The lock's holder only: gets another thread to come, if there is work for one. */
  void requestIfWanted() {
    if ((ready.wantsAThread() || hasUnsortedTasks()) && tryKeep()) {
      lock.later(this::list);
    }
  }

  /** The lock's holder only, as it recalls the run whose thread has kept the flag. */
  void releaseForARun() {
    release();
  }

  @Override
  protected boolean runTurn(HostThread<Runnable> thread) {
    if (scheduler.futures.isFarBehind()) {
      scheduler.futures.whenNotFarBehind(this::list); // Meanwhile the flag keeps all threads away.
      return false;
    }
    clearInterrupt(thread);
    KeyBatch batch;
    Task first;
    lock.lock();
    try {
      batch = batchOf(thread);
      first = isOwn && table.tryStartRun(batch) ? table.run.first : null;
      if (first != null) {
        setTimer();
      }
    } finally {
      lock.unlock();
    }
    return first == null ? runKeys(thread, batch) : runInOrder(thread, batch, first);
  }

  /** A task's link is read before it has ended, and counts only if the run is not recalled. */
  private boolean runInOrder(HostThread<Runnable> thread, KeyBatch batch, Task first) {
    long start = clock.getAsLong();
    int ran = 0;
    Task next = first;
    boolean goesOn = true;
    while (goesOn) {
      Task task = requireNonNull(next);
      next = task.next;
      goesOn = run(batch, task);
      ran++;
      clearInterrupt(thread);
      boolean isClockDue = ran % STRIDE == 0 || thread.isWanted();
      goesOn =
          goesOn
              && next != null
              && !(isClockDue && isOver(thread, clock.getAsLong() - start))
              && batch.tryBegin(ran);
    }
    long now = clock.getAsLong();
    lock.lock();
    try {
      table.run.noteTime(ran, now - start);
      if (table.run.batch != batch) {
        batch.nanos[0] = now - start;
        table.finish(batch, 1);
        return tryKeep();
      }
      table.finishRun(ran, next);
      if (table.unsorted() < table.room.keyCapacity / 8) {
        thread.linger(ran, table.room.keyCapacity);
      }
      return true;
    } finally {
      lock.unlock();
    }
  }

  private boolean runKeys(HostThread<Runnable> thread, KeyBatch batch) {
    long start = clock.getAsLong();
    long now = start;
    long batchStart = start;
    int ran = 0;
    int ranInTurn = 0;
    while (true) {
      clearInterrupt(thread);
      int size;
      lock.lock();
      try {
        boolean isOver = ran > 0 && isOver(thread, now - start);
        if (ran > 0) {
          batch.adaptLimit(ran, isOver(thread, now - batchStart));
          table.run.noteTime(ran, now - batchStart);
          table.finish(batch, ran);
        } else {
          release();
        }
        boolean goesOn = tryTakeIn(ranInTurn > 0) || ready.size() > 0;
        if (isOver || !goesOn || !table.fill(batch, ready, now)) {
          return ranInTurn > 0 && keep(thread, ranInTurn);
        }
        size = batch.size;
      } finally {
        lock.unlock();
      }
      now = clock.getAsLong();
      batchStart = now;
      ran = 0;
      boolean goesOn = true;
      while (goesOn) {
        goesOn = run(batch, requireNonNull(batch.tasks[ran]));
        long before = now;
        now = clock.getAsLong();
        batch.nanos[ran++] = now - before;
        clearInterrupt(thread);
        goesOn = goesOn && ran < size && !isOver(thread, now - batchStart) && batch.tryBegin(ran);
      }
      ranInTurn += ran;
    }
  }

  /** Returns false if it leaves the inbox to a run: one that is out, or that of a later turn. */
  private boolean tryTakeIn(boolean mayEndTheTurn) {
    boolean isRunNear =
        mayEndTheTurn && isOwn && table.mayStartRun() && table.unsorted() >= InboxRun.FEWEST_TASKS;
    if (table.run.batch != null || isRunNear) {
      return false;
    }
    table.takeIn();
    return true;
  }

  /** A thread that has left them to a later turn may get stuck in a task first. */
  private boolean hasUnsortedTasks() {
    return isOwn && table.run.batch == null && table.unsorted() > 0;
  }

  private void setTimer() {
    if (!isTimerSet) {
      isTimerSet = true;
      scheduler.context.timer().execute(() -> lock.alert(this::lookAtTheRun));
    }
  }

  private void lookAtTheRun() {
    isTimerSet = false;
    if (table.run.hasMoved()) {
      setTimer();
    } else if (table.run.batch != null) {
      table.takeIn();
    }
  }

  /** A thread that has caught up lingers, and no other is woken meanwhile. */
  private boolean keep(HostThread<Runnable> thread, int ran) {
    boolean keeps = tryKeep();
    if (keeps && !ready.wantsAThread()) {
      thread.linger(ran, table.room.keyCapacity);
    }
    return keeps;
  }

  /** Returns false if the task threw, which ends the batch. */
  private boolean run(KeyBatch batch, Task task) {
    Runnable command = requireNonNull(task.command);
    TaskFuture<?> future = task.future();
    try {
      if (future != null && future.isWithdrawn()) {
        future.wasSkipped = true;
      } else {
        command.run();
      }
      return true;
    } catch (Throwable thrown) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(thrown);
      scheduler.onTaskFailed(batch, task, thrown);
      return false;
    } finally {
      task.command = null;
    }
  }

  private KeyBatch batchOf(HostThread<Runnable> thread) {
    KeyBatch batch = batches[thread.index];
    if (batch == null) {
      batch = table.newBatch(thread);
      batches[thread.index] = batch;
    }
    return batch;
  }

  private static boolean isOver(HostThread<Runnable> thread, long nanos) {
    return nanos >= RELAXED_NANOS || (nanos >= URGENT_NANOS && thread.isWanted());
  }

  /**
   * One task's interrupt is not the next one's business. This comes before the next task is begun,
   * and an abort recalls the batch before it interrupts, so its interrupt is never lost.
   */
  private static void clearInterrupt(HostThread<Runnable> thread) {
    if (Thread.currentThread().isInterrupted() && !thread.isBorrowed()) {
      Thread.interrupted();
    }
  }
}
