package dev.fenceline.device.opencl;

import dev.fenceline.device.Batch;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.lwjgl.opencl.CL10;

/** One batch with the driver. It is the worker's until it is issued, and then the poller's. */
final class IssuedBatch {
  final Batch<ClCommand> batch;

  /** Those that have not been seen to complete, oldest first. */
  final ArrayDeque<IssuedCommand> commands;

  private final CommandQueue queue;

  private boolean isTraced;
  private int taken;

  /**
   * Null if the driver took nothing. Other workers read it only once the executor has told them of
   * this batch, which is after its offer.
   */
  @Nullable BatchEndEvent end;

  /** Set by the worker once it is done with the batch. Pairs with the poller's load in its poll. */
  volatile boolean isIssued;

  IssuedBatch(CommandQueue queue, Batch<ClCommand> batch) {
    this.queue = queue;
    this.batch = batch;
    this.commands = new ArrayDeque<>(batch.size());
  }

  /**
   * A command that the driver refuses fails alone. A refused wait or timestamp has no way to, and
   * throws.
   */
  void issueAll(@Nullable BatchEndEvent source) {
    if (source != null) {
      issue(
          new ClCommand(
              "wait", issued -> issued.endWith(queue.calls.barrier(queue.handle, source.event))));
    } else if (batch.isTimestamp()) {
      issue(ClCommand.MARK);
    } else {
      issueCommands();
    }
    if (!commands.isEmpty()) {
      end = new BatchEndEvent(queue.context, commands.getLast().event());
    }
  }

  /**
   * Lets go of the commands that have completed, and returns whether all have. It asks each
   * command's own event, since a driver may report success for what follows a failure.
   */
  boolean tryFinish() {
    for (IssuedCommand issued = commands.peek(); issued != null; issued = commands.peek()) {
      if (!hasCompleted(issued)) {
        return false;
      }
      issued.onSucceeded();
      commands.remove().release();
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
    IssuedCommand issued = new IssuedCommand(queue, command, taken++);
    try {
      command.action.run(issued);
    } catch (OpenClException refusal) {
      throw located(refusal, issued);
    } finally {
      if (issued.hasBegun()) {
        commands.add(issued);

      } else {
        issued.release();
      }
    }
  }

  private boolean hasCompleted(IssuedCommand issued) {
    try {
      int status = issued.status();
      if (status < QueueCalls.COMPLETE) {
        throw OpenClException.of(
            status,
            "as the execution status" + (status == -1 ? ", which on PoCL means any failure" : ""),
            null);
      }
      if (status == QueueCalls.COMPLETE) {
        reportTime(issued);
      }
      return status == QueueCalls.COMPLETE;
    } catch (OpenClException failure) {
      throw located(failure, issued);
    }
  }

  /** A driver need not time every kind of command. A trace then still has the host's span. */
  private void reportTime(IssuedCommand issued) {
    try {
      if (batch.isTimestamp()) {
        batch.stamped(requireTimed(issued.endNanos()));
      } else if (isTraced) {
        long start = requireTimed(issued.startNanos());
        batch.ran(issued.index, start, Math.max(start, issued.endNanos()));
      }
    } catch (OpenClException untimed) {
      if (batch.isTimestamp()) {
        batch.failed(0, located(untimed, issued));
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

  private OpenClException located(OpenClException error, IssuedCommand issued) {
    return error.followedBy(
        ", for %s of %s, on hardware queue %d".formatted(issued, batch.origin(), queue.index));
  }
}
