package dev.fenceline.executor.dispatch;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Counts the threads that are half way through posting a queue. Such a thread has taken the queue's
 * flag, so others leave the posting to it, and it can hide later arrivals too. A step waits for it,
 * or would miss work whose call has returned. On any other device this does nothing.
 */
final class Posting {
  /** Raised by a poster before it tries the flag, and lowered once its node is listed. */
  private final @Nullable AtomicInteger threads;

  Posting(boolean stepped) {
    threads = stepped ? new AtomicInteger() : null;
  }

  void begin() {
    if (threads != null) {
      threads.incrementAndGet();
    }
  }

  void end() {
    if (threads != null) {
      threads.decrementAndGet();
    }
  }

  boolean isUnderWay() {
    return threads != null && threads.get() > 0;
  }
}
