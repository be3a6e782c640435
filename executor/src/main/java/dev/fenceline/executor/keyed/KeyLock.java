package dev.fenceline.executor.keyed;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MpscStack;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * The lock of one keyed executor, and the rule that nothing which must not block ever waits for it.
 *
 * <p>A thread that completes an event may hold a dispatcher's token. So it only pushes an
 * <em>alert</em> for the key that waits, and then tries the lock. A holder unlocks and then looks
 * for alerts. So one of the two deals with it. For the same reason no waiter's action runs under
 * the lock: a holder leaves those to {@link FollowUps}.
 */
final class KeyLock {
  /** Most holders leave within this time, and parking would cost more. */
  private static final Spin SPIN = Spin.only(3_000);

  private final ReentrantLock lock = new ReentrantLock();
  private final BooleanSupplier tryLock = lock::tryLock;
  private final Parker parker;
  private final Holder holder;

  /** Pushed to by any thread, which then tries the lock. */
  private final MpscStack<Alert> alerts = new MpscStack<>();

  // Guarded by the lock.
  private final IntrusiveList<Alert> taken = new IntrusiveList<>();
  private List<Runnable> followUps = new ArrayList<>();

  /** What each holder does last, whoever it is. */
  interface Holder {

    /** It may leave follow-ups, and may cause alerts. */
    void beforeUnlock();

    /** Without the lock, after an error that may have left the keys half changed. */
    void onError(Throwable error);
  }

  KeyLock(Parker parker, Holder holder) {
    this.parker = parker;
    this.holder = holder;
  }

  void lock() {
    if (lock.isHeldByCurrentThread()) {
      throw new IllegalStateException(
          "a key's equals or hashCode must not call its keyed executor");
    }
    if (!lock.tryLock() && !parker.spinUntil(tryLock, SPIN, Deadline.FOREVER)) {
      parker.lock(lock);
    }
  }

  void unlock() {
    do {
      try {
        List<Runnable> due = finishAndUnlock();
        if (!due.isEmpty()) {
          FollowUps.run(due);
        }
      } catch (Throwable error) {
        holder.onError(error);
      }
    } while (!alerts.isEmpty() && lock.tryLock());
  }

  /** The holder only: has an action run once it has unlocked. */
  void later(Runnable action) {
    followUps.add(action);
  }

  /** Any thread: has an action run under the lock. It never waits. */
  void alert(Runnable action) {
    alerts.push(new Alert(action));
    if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
      unlock();
    }
  }

  /** Returns the follow-ups. */
  private List<Runnable> finishAndUnlock() {
    try {
      alerts.drainTo(taken);
      for (Alert alert = taken.poll(); alert != null; alert = taken.poll()) {
        alert.action.run();
      }
      holder.beforeUnlock();
      List<Runnable> due = followUps;
      if (due.isEmpty()) {
        return List.of();
      }
      followUps = new ArrayList<>();
      return due;
    } finally {
      parker.unlock(lock);
    }
  }

  private static final class Alert extends Link {
    final Runnable action;

    Alert(Runnable action) {
      this.action = action;
    }
  }
}
