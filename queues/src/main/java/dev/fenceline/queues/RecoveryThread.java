package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * Finishes each {@link DeferrableAction} that another thread has left, and tries again for as long
 * as the heap is full. All executors share it.
 *
 * <p>Starting a thread can need a little heap. So this one starts as the {@link MemoryReserve} is
 * given up, while there is room, and runs until it has taken that back. It is made ahead of time,
 * so that starting it takes hardly any stack.
 *
 * <p>Nobody calls this before an error. It uses a monitor, which needs neither heap nor stack.
 */
final class RecoveryThread implements Runnable {
  private static final long RETRY_MILLIS = 10;
  private static final long REFILL_MILLIS = 1000;
  private static final Object LOCK = new Object();

  /** The running thread, or else the one to start. All three fields are guarded by the lock. */
  private static Thread thread = newThread();

  private static boolean isRunning;
  private static @Nullable DeferrableAction first;

  private RecoveryThread() {}

  /** Initializes this class, while there is room for that. */
  static void prepare() {}

  static void add(DeferrableAction action) {
    synchronized (LOCK) {
      if (action.nextDeferred == null) {
        action.nextDeferred = first == null ? action : first;
        first = action;
      }
      LOCK.notifyAll();
      start();
    }
  }

  static void start() {
    synchronized (LOCK) {
      if (!isRunning) {
        thread.start();
        isRunning = true;
      }
    }
  }

  @Override
  public void run() {
    while (true) {
      try {
        finishAll();
        if (MemoryReserve.refill() && tryStop()) {
          return;
        }
      } catch (OutOfMemoryError stillFull) {
        // The next round tries again.
      }
      pause();
    }
  }

  /** Tries each action once. One that still has no room is listed for the next round. */
  @SuppressWarnings("ReferenceEquality")
  private static void finishAll() {
    DeferrableAction rest;
    synchronized (LOCK) {
      rest = first;
      first = null;
    }
    while (rest != null) {
      DeferrableAction action = rest;
      synchronized (LOCK) {
        rest = action.nextDeferred == action ? null : action.nextDeferred;
        action.nextDeferred = null;
      }
      try {
        action.finish();
      } catch (OutOfMemoryError stillFull) {
        action.defer(stillFull);
      } catch (Throwable bug) {
        report(bug);
      }
    }
  }

  private static void report(Throwable bug) {
    try {
      Thread self = Thread.currentThread();
      self.getUncaughtExceptionHandler().uncaughtException(self, bug);
    } catch (Throwable ignored) {
      // Neither an action nor the handler may cost the other actions their turn.
    }
  }

  /** A reserve that is given up during this either keeps this thread, or starts the next. */
  private static boolean tryStop() {
    Thread next = newThread();
    synchronized (LOCK) {
      if (first != null || !MemoryReserve.isHeld()) {
        return false;
      }
      thread = next;
      isRunning = false;
      return true;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is in the caller.
  private static void pause() {
    synchronized (LOCK) {
      try {
        LOCK.wait(first == null ? REFILL_MILLIS : RETRY_MILLIS);
      } catch (InterruptedException | OutOfMemoryError interrupted) {
        // An interrupt only brings the next round forward.
      }
    }
  }

  private static Thread newThread() {
    Thread made = new HelperThreadFactory(null).newThread(new RecoveryThread());
    made.setName("fenceline-recovery");
    return made;
  }
}
