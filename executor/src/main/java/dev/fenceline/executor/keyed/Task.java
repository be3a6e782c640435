package dev.fenceline.executor.keyed;

import dev.fenceline.executor.core.Wait;
import org.jspecify.annotations.Nullable;

/**
 * A task or a wait of one key. It is a node of the {@link TaskInbox}, and then of its {@link
 * KeyQueue}. Its producer writes it before the push, and afterwards the lock's holder does.
 */
final class Task {
  /** The detail of a plain task that an event ends at, or that a wait follows. */
  private static final Object BATCH_END = new Object();

  @Nullable Object key;

  /** Null for a wait. The thread that runs it clears it, so that it is not kept reachable. */
  @Nullable Runnable command;

  /** Null for most tasks. A batch ends at each task that has one, so that it settles at once. */
  @Nullable Object detail;

  /** In the inbox the task before it, and in its key's queue the one after. */
  @Nullable Task next;

  /** Counts the inbox's tasks, and may overflow. */
  int sequence;

  /** The detail is a {@link TaskFuture}, a {@link Wait} or null. */
  Task(@Nullable Object key, @Nullable Runnable command, @Nullable Object detail) {
    this.key = key;
    this.command = command;
    this.detail = detail;
  }

  @Nullable TaskFuture<?> future() {
    return detail instanceof TaskFuture<?> future ? future : null;
  }

  @Nullable Wait asWait() {
    return detail instanceof Wait wait ? wait : null;
  }

  boolean endsABatch() {
    return detail != null;
  }

  void markAsBatchEnd() {
    if (detail == null) {
      detail = BATCH_END;
    }
  }

  /** The inbox keeps its last task, which must keep nothing else. */
  void clear() {
    key = null;
    command = null;
    detail = null;
    next = null;
  }
}
