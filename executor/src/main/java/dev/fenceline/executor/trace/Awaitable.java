package dev.fenceline.executor.trace;

import org.jspecify.annotations.Nullable;

/** What a thread can wait for, as an observer sees it. */
public interface Awaitable {
  Mark mark();

  /** That of the queue that it lies in, if any. */
  @Nullable Meter meter();
}
