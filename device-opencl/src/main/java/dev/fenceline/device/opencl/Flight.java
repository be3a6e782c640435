package dev.fenceline.device.opencl;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Signal;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One batch with the driver. For its hardware queue's dispatcher, unless stated. */
final class Flight {
  final Batch<ClCommand> batch;

  /** Those that have not been seen to complete, oldest first. */
  final ArrayDeque<Issue> issues;

  private final CommandQueue queue;

  private final boolean isTraced;
  private int taken;

  /**
   * Null if the driver took nothing. Other dispatchers read it only once the executor has told them
   * of this batch, which is after its offer.
   */
  @Nullable Milestone end;

  Flight(CommandQueue queue, Batch<ClCommand> batch) {
    this.queue = queue;
    this.batch = batch;
    this.issues = new ArrayDeque<>(batch.size());

    this.isTraced = queue.isProfiled && batch.isTraced();
  }

  /**
   * A command that the driver refuses fails alone. A refused wait or timestamp has no way to, and
   * throws.
   */
  void takeOff(WaitList waits) {
    Signal awaited = batch.awaited();
    try {
      waits.gather(awaited);
      if (batch.isTimestamp() || (awaited != null && waits.events().length > 0)) {
        issue(ClCommand.MARK, waits);
      } else {
        issueCommands(waits);
      }
    } finally {
      waits.clear();
    }
    if (!issues.isEmpty()) {
      end = new Milestone(queue.context, batch.sequence(), issues.getLast().event());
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
      issues.remove().release();
    }
    return true;
  }

  /** Not by {@link Batch#runAll}, which would tell a watchdog that they run on this thread. */
  private void issueCommands(WaitList waits) {
    for (ClCommand command = batch.next(); command != null; command = batch.next()) {
      try {
        issue(command, waits);
      } catch (Throwable thrown) {
        batch.failed(taken - 1, thrown);
      }
    }
  }

  private void issue(ClCommand command, WaitList waits) {
    Issue issue = new Issue(queue, command, taken++);
    try {
      command.action.run(issue, waits.events());
    } catch (OpenClException refusal) {
      throw located(refusal, issue);
    } finally {
      if (issue.hasBegun()) {
        issues.add(issue);
        waits.onNamed();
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

  private void reportTime(Issue issue) {
    if (batch.isTimestamp()) {
      batch.stamped(issue.endNanos());
    } else if (isTraced && issue.command != ClCommand.MARK) {
      try {
        long start = issue.startNanos();
        batch.ran(issue.index, start, Math.max(start, issue.endNanos()));
      } catch (OpenClException untimed) {
        // A driver need not time every kind of command, and the trace still has the host's span.
      }
    }
  }

  private OpenClException located(OpenClException error, Issue issue) {
    return error.followedBy(
        ", for %s of %s, on hardware queue %d".formatted(issue, batch.origin(), queue.index));
  }
}
