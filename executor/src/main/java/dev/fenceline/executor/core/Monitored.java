package dev.fenceline.executor.core;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Slots that run in order, as the watchdog, a close and a lender of priority see them: a queue, or
 * a key that has work. Any thread may call any method. Its {@code toString} names it in a message.
 */
public interface Monitored {
  String name();

  /** Stands for it without keeping it reachable. */
  Object identity();

  Placement placement();

  /** Completes the futures of its executor. */
  FutureCompleter futures();

  /** The first position that can still run, or hold it. */
  long settled();

  long acceptedTail();

  /** Whether an event for all its slots would be complete. */
  boolean isComplete();

  /** False while a producer has yet to fill a slot that it has claimed. */
  boolean isFilled();

  /**
   * Whether the first unsettled slot has been given up, so that all behind it may wait for good.
   */
  boolean isStuck();

  /** Whether it stands still because too many of its futures are waiting for a helper. */
  boolean isPaused();

  /** Whether an unsettled slot is at or after a failure. */
  boolean skips(long position);

  /** Is another object once work has been added after a reset. */
  Object newestEpoch();

  boolean mayHaveDirectives();

  /** The first wait, signal or callback that has not been passed. */
  @Nullable Placed firstDirective();

  /** All that a directive is held by. */
  List<Leaf> obstaclesTo(Placed placed);

  @Nullable EnqueueSite siteAt(long position);

  /** Those of each hardware queue that it may run on, if there is a watchdog. */
  List<PendingBatches> pendingBatches();

  /** Makes a failure that begins at one of its slots. */
  Failure failureAt(long position, FaultKind kind, Throwable cause);

  void requestFailure(FailureRequest request);

  /** Blocks until one of its points is complete, and returns false at the deadline. */
  boolean await(Point point, Deadline deadline) throws InterruptedException;

  /** Null if it has high priority of its own. */
  @Nullable Loans loans();
}
