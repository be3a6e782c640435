package dev.fenceline.executor.core;

import org.jspecify.annotations.Nullable;

/**
 * Polls one hardware queue. Where its other calls may block this is a duty of its own: the worker
 * can be stuck in the driver behind a command that never ends, and what finished before that must
 * still be seen.
 *
 * <p>What one poll finds is tidied together. Timed one by one, all but the first range would seem
 * to have taken no time, and their queue's window would swell. A poller could hold the token to the
 * same end, but a device that asks for polls without pause would then keep its worker out.
 */
final class Polling implements Duty {
  private final DriverFeeder<?> feeder;

  /**
   * Written by the polling thread. Others only compare it with themselves, and need no ordering.
   */
  private @Nullable Thread pollingNow;

  /** The polling thread's own. */
  private boolean tidyIsDue;

  Polling(DriverFeeder<?> feeder) {
    this.feeder = feeder;
  }

  /** Any thread: returns true if it is inside a poll, after which the feeder will be tidied. */
  boolean deferTidy() {
    if (pollingNow != Thread.currentThread()) {
      return false;
    }
    tidyIsDue = true;
    return true;
  }

  /** Any thread: if it is inside a poll, ends the deferring. Returns whether it must now tidy. */
  boolean stopDeferring() {
    if (pollingNow != Thread.currentThread()) {
      return false;
    }
    boolean due = tidyIsDue;
    pollingNow = null;
    tidyIsDue = false;
    return due;
  }

  @Override
  public void attach() {
    feeder.device.attach();
  }

  @Override
  public long serve() {
    pollingNow = Thread.currentThread();
    long delay = feeder.device.poll();
    if (stopDeferring()) {
      feeder.tidy();
    }
    return delay;
  }
}
