package dev.fenceline.device.opencl;

import dev.fenceline.device.Batch;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.lwjgl.opencl.CL10;

/** One batch with the driver. It is the worker's until it is issued, and then the poller's. */
final class Flight {
  final Batch<ClCommand> batch;

  /** Those that have not been seen to complete, oldest first. */
  final ArrayDeque<Issue> issues;

  private final CommandQueue queue;

  private boolean isTraced;
  private int taken;

  /**
   * Null if the driver took nothing. Other workers read it only once the executor has told them of
   * this batch, which is after its offer.
   */
  @Nullable Milestone end;

  /** Set by the worker once it is done with the batch. Pairs with the poller's load in its poll. */
  volatile boolean isIssued;

  Flight(CommandQueue queue, Batch<ClCommand> batch) {
    this.queue = queue;
    this.batch = batch;
    this.issues = new ArrayDeque<>(batch.size());
  }

  /**
   * A command that the driver refuses fails alone. A refused wait or timestamp has no way to, and
   * throws.
   */
  void takeOff(@Nullable Milestone source) {
    if (source != null) {
      issue(
          new ClCommand(
              "wait", issue -> issue.endWith(queue.calls.barrier(queue.handle, source.event))));
    } else if (batch.isTimestamp()) {
      issue(ClCommand.MARK);
    } else {
      issueCommands();
    }
    if (!issues.isEmpty()) {
      end = new Milestone(queue.context, issues.getLast().event());
    }
  }

  /**
   * Lets go of the commands that have completed, and returns whether all have. It asks each
   * command's own event, since a driver may report success for what follows a failure.
   */
  boolean land() {
    for (Issue issue = issues.peek(); issue != null; issue = issues.peek()) {
      if (!hasCompleted(issue)) {
        return false;
      }
      issue.onSucceeded();
      issues.remove().release();
    }
    return true;
  }

  /** Not by {@link Batch#runAll}, which would tell a watchdog that they run on this thread. */
  private void issueCommands() {
    isTraced = queue.isProfiled && batch.isTraced();
    for (ClCommand command = batch.next(); command != null; command = batch.next()) {
      try {
        issue(command);
      } catch (Throwable thrown) {
        batch.failed(taken - 1, thrown);
      }
    }
  }

  private void issue(ClCommand command) {
    Issue issue = new Issue(queue, command, taken++);
    try {
      command.action.run(issue);
    } catch (OpenClException refusal) {
      throw located(refusal, issue);
    } finally {
      if (issue.hasBegun()) {
        issues.add(issue);

      } else {
        issue.release();
      }
    }
  }

  private boolean hasCompleted(Issue issue) {
    try {
      int status = issue.status();
      if (status < QueueCalls.COMPLETE) {
        throw OpenClException.of(
            status,
            "as the execution status" + (status == -1 ? ", which on PoCL means any failure" : ""),
            null);
      }
      if (status == QueueCalls.COMPLETE) {
        reportTime(issue);
      }
      return status == QueueCalls.COMPLETE;
    } catch (OpenClException failure) {
      throw located(failure, issue);
    }
  }

  /** A driver need not time every kind of command. A trace then still has the host's span. */
  private void reportTime(Issue issue) {
    try {
      if (batch.isTimestamp()) {
        batch.stamped(requireTimed(issue.endNanos()));
      } else if (isTraced) {
        long start = requireTimed(issue.startNanos());
        batch.ran(issue.index, start, Math.max(start, issue.endNanos()));
      }
    } catch (OpenClException untimed) {
      if (batch.isTimestamp()) {
        batch.failed(0, located(untimed, issue));
      }
    }
  }

  private static long requireTimed(long nanos) {
    if (nanos == 0) {
      throw OpenClException.of(
          CL10.CL_PROFILING_INFO_NOT_AVAILABLE, "since the driver gave a time of 0", null);
    }
    return nanos;
  }

  private OpenClException located(OpenClException error, Issue issue) {
    return error.followedBy(
        ", for %s of %s, on hardware queue %d".formatted(issue, batch.origin(), queue.index));
  }
}
