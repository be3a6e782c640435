package dev.fenceline.queues;

import java.util.function.LongSupplier;

/**
 * The loop of every service thread. It runs one duty cycle, and then waits until it is woken or the
 * next cycle is due. The thread, the way of idling and the parker are all passed in.
 */
public final class ServiceLoop {
  /** A duty cycle returns this to end the loop, which another thread may then run again. */
  public static final long END = Long.MIN_VALUE;

  private static final long FULL_HEAP_PAUSE_NANOS = 1_000_000;

  private final Parker parker;
  private final Doorbell doorbell;

  /** Set by any thread, which then rings. The loop loads it after it has cleared the doorbell. */
  private volatile boolean stopping;

  public ServiceLoop(Parker parker) {
    this.parker = parker;
    this.doorbell = new Doorbell(parker);
  }

  /**
   * Returns once it is stopped, and throws what a cycle throws.
   *
   * @param dutyCycle returns nanoseconds until it is next due, or {@link #END}
   */
  public void run(LongSupplier dutyCycle, Spin idle) {
    while (true) {
      doorbell.clear();
      long delay = stopping ? END : dutyCycle.getAsLong();
      if (delay == END) {
        return;
      }
      await(idle, delay);
    }
  }

  /** Any thread, after it has published work. Wait-free, and allocates nothing. */
  public void wake() {
    doorbell.ring();
  }

  /** Any thread. A cycle that is under way goes on to its end. */
  public void stop() {
    stopping = true;
    doorbell.ring();
  }

  public boolean isStopping() {
    return stopping;
  }

  /** A wait allocates its deadline, and even a plain pause may have to load a class. */
  private void await(Spin idle, long delay) {
    boolean isHeapFull = false;
    while (true) {
      try {
        if (isHeapFull) {
          Thread.interrupted(); // The flag would end every pause at once.
          parker.park(this, FULL_HEAP_PAUSE_NANOS);
        } else {
          doorbell.await(idle, delay);
        }
        return;
      } catch (OutOfMemoryError full) {
        isHeapFull = true;
      }
    }
  }
}
