package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.Parker;
import org.jspecify.annotations.Nullable;

/**
 * Polls a hardware queue whose other calls may block. Its own worker can be stuck in the driver
 * behind a command that never ends, and what finished before that must still be seen.
 *
 * <p>What one poll finds is tidied together. Timed one by one, all but the first range would seem
 * to have taken no time, and their queue's window would swell. Holding the token would do the same,
 * but a device that asks for polls without pause would then keep its worker out.
 */
final class Polling implements Duty {
  private final Lane<?> lane;

  /** Written by the poller. Others only compare it with themselves, so it needs no ordering. */
  private @Nullable Thread pollingNow;

  /** The poller's own. */
  private boolean tidyIsDue;

  Polling(Lane<?> lane) {
    this.lane = lane;
  }

  /** Any thread: returns true if it is inside a poll, after which the lane will be tidied. */
  boolean deferTidy() {
    if (pollingNow != Thread.currentThread()) {
      return false;
    }
    tidyIsDue = true;
    return true;
  }

  @Override
  public void attach() {
    lane.device.attach();
  }

  @Override
  public long serve() {
    pollingNow = Thread.currentThread();
    long delay = lane.device.poll();
    pollingNow = null;
    if (tidyIsDue) {
      tidyIsDue = false;
      lane.tidy();
    }
    return delay;
  }

  @Override
  public void detach(Parker parker) {}
}
