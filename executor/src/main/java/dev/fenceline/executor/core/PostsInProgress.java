package dev.fenceline.executor.core;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Counts the threads that are half way through posting a queue, or filling a slot that they have
 * claimed. Such a thread can hide what others have added after it. A step waits for it, or would
 * miss work whose call has returned. On any other device this does nothing.
 */
final class PostsInProgress {
  /**
   * Raised by a thread before it tries the flag or the claim, and lowered once its queue is listed.
   */
  private final @Nullable AtomicInteger threads;

  PostsInProgress(boolean stepped) {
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
