package dev.fenceline.executor.thread;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gets users' code off a worker or device thread, which may neither run it nor start a thread for
 * it. That thread only passes a task to the relay, without a lock. The relay finds each task a
 * daemon thread of its own, so that one which blocks delays no other.
 *
 * <p>An instance is a reservation for one task. It is made on a user's thread, and keeps the
 * relay's thread alive. A reserver raises the count and then loads {@code RUNNING}; a relay that
 * has been idle clears that and then loads the count. One of them sees the other.
 */
public final class Relay {
  private static final long KEEP_ALIVE_SECONDS = 10;

  /** Runs each task on a thread of its own. For threads that may block. */
  public static final Executor HELPERS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          KEEP_ALIVE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> daemon(task, "fenceline-helper"));

  private static final LinkedTransferQueue<Runnable> TASKS = new LinkedTransferQueue<>();

  /** Raised by reservers. Lowered by the relay's thread, or by whoever gives one up. */
  private static final AtomicLong RESERVATIONS = new AtomicLong();

  /** Set by whoever starts or keeps the relay's thread, and cleared by that thread. */
  private static final AtomicBoolean RUNNING = new AtomicBoolean();

  /** Set by the one thread that sends or gives up. */
  private final AtomicBoolean used = new AtomicBoolean();

  private Relay() {}

  /** Starts a thread only if no other reservation is held. */
  public static Relay reserve() {
    RESERVATIONS.incrementAndGet();
    if (!RUNNING.get() && RUNNING.compareAndSet(false, true)) {
      try {
        daemon(Relay::serve, "fenceline-relay").start();
      } catch (RuntimeException | Error e) {
        RUNNING.set(false);
        RESERVATIONS.decrementAndGet();
        throw e;
      }
    }
    return new Relay();
  }

  /** Does nothing if the reservation has been used or given up. */
  public void send(Runnable task) {
    if (!used.getAndSet(true)) {
      TASKS.add(task);
    }
  }

  /** Does nothing if the reservation has been used or given up. */
  public void giveUp() {
    if (!used.getAndSet(true)) {
      RESERVATIONS.decrementAndGet();
    }
  }

  private static void serve() {
    do {
      while (passOn() || RESERVATIONS.get() > 0) {}
      RUNNING.set(false);
    } while (RESERVATIONS.get() > 0 && RUNNING.compareAndSet(false, true));
  }

  /** Returns false if no task came. */
  private static boolean passOn() {
    Runnable task;
    try {
      task = TASKS.poll(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException stray) {
      return false;
    }
    if (task == null) {
      return false;
    }
    RESERVATIONS.decrementAndGet();
    try {
      HELPERS.execute(task);
    } catch (OutOfMemoryError noThread) {
      task.run(); // Late for the others is better than never for this one.
    }
    return true;
  }

  private static Thread daemon(Runnable task, String name) {
    Thread thread = new Thread(null, task, name, 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    return thread;
  }
}
