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
 * <p>A turn lasts as long as a queue's slice (G6). It reads the clock after each task, which also
 * tells how much time each key has had.
 */
final class KeyRunner extends SharedJob<Runnable> {
  private static final long URGENT_NANOS = 10_000;
  private static final long RELAXED_NANOS = 100_000;

  private final KeyScheduler scheduler;
  private final KeyLock lock;
  private final KeyTable table;
  private final ReadyKeys ready;
  private final LongSupplier clock;

  /** By the index of their thread. Guarded by the lock. */
  private final @Nullable KeyBatch[] batches;

  KeyRunner(KeyScheduler scheduler, KeyLock lock, KeyTable table, boolean isHigh) {
    super(scheduler.context.jobs(), isHigh);
    this.scheduler = scheduler;
    this.lock = lock;
    this.table = table;
    this.ready = isHigh ? table.high : table.normal;
    this.clock = scheduler.context.settings().clock();
    this.batches = new KeyBatch[scheduler.context.jobs().threadCount()];
  }

  /** The lock's holder only: gets another thread to come, if there is work for one. */
  void requestIfWanted() {
    if (ready.wantsAThread() && tryKeep()) {
      lock.later(this::list);
    }
  }

  @Override
  protected boolean runTurn(HostThread<Runnable> thread) {
    release();
    long start = clock.getAsLong();
    long now = start;
    int ran = 0;
    int ranInTurn = 0;
    while (true) {
      clearInterrupt(thread);
      KeyBatch batch;
      int size;
      lock.lock();
      try {
        batch = batchOf(thread);
        boolean isOver = ran > 0 && isOver(thread, now - start);
        if (ran > 0) {
          batch.adaptLimit(ran, isOver);
          table.finish(batch, ran);
        }
        table.takeIn();
        if (isOver || !table.fill(batch, ready, now)) {
          return ranInTurn > 0 && keep(thread, ranInTurn);
        }
        size = batch.size;
      } finally {
        lock.unlock();
      }
      now = clock.getAsLong();
      ran = 0;
      boolean goesOn = true;
      while (goesOn) {
        goesOn = run(batch, ran);
        long before = now;
        now = clock.getAsLong();
        batch.nanos[ran++] = now - before;
        clearInterrupt(thread);
        goesOn = goesOn && ran < size && !isOver(thread, now - start) && batch.tryBegin(ran);
      }
      ranInTurn += ran;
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
  private boolean run(KeyBatch batch, int index) {
    Task task = requireNonNull(batch.tasks[index]);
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
