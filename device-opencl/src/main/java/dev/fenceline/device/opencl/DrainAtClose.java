package dev.fenceline.device.opencl;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * Waits for the commands that a driver still has when its device closes, as after an abort or a
 * loss.
 *
 * <p>Once a command has failed, OpenCL promises nothing more of its context. Others can end out of
 * order, so every event is asked. They can also stay queued for ever, so it gives up once nothing
 * has run or ended for a while. The host memory of what is left then is never freed.
 */
final class DrainAtClose {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final long PAUSE_NANOS = 1_000_000;
  private static final int UNKNOWN = Integer.MAX_VALUE;

  /** Added to by any closing thread, and never read. */
  private static final Queue<IssuedCommand> ABANDONED = new ConcurrentLinkedQueue<>();

  private final Duration patience;
  private List<IssuedCommand> left;
  private int unendedEvents = Integer.MAX_VALUE;
  private boolean hasFailed;

  DrainAtClose(List<IssuedCommand> commands, Duration patience) {
    this.left = commands;
    this.patience = patience;
  }

  /** Releases all the commands, and returns how many of them it gave up on. */
  int await() {
    left.stream().map(issued -> issued.queue).distinct().forEach(this::flush);
    Deadline deadline = Deadline.after(patience);
    while (!left.isEmpty() && !(hasFailed && deadline.hasPassed())) {
      Uninterruptibly.await(() -> TimeUnit.NANOSECONDS.sleep(PAUSE_NANOS));
      if (look() || !hasFailed) {
        deadline = Deadline.after(patience);
      }
    }
    ABANDONED.addAll(left);
    left.forEach(issued -> issued.queue.context.keepPinnedMemory());
    left.forEach(IssuedCommand::release);
    return left.size();
  }

  /** The last offer may have thrown before its flush. */
  private void flush(CommandQueue queue) {
    try {
      queue.calls.flush(queue.handle);
    } catch (OpenClException refused) {
      hasFailed = true;
    }
  }

  /** Releases what has ended. Returns whether any event has since the last look, or is running. */
  private boolean look() {
    List<IssuedCommand> unended = new ArrayList<>();
    int before = unendedEvents;
    boolean isRunning = false;
    unendedEvents = 0;
    for (IssuedCommand issued : left) {
      int[] open =
          issued
              .events()
              .mapToInt(event -> statusOf(issued, event))
              .filter(status -> status > QueueCalls.COMPLETE)
              .toArray();
      isRunning |= Arrays.stream(open).anyMatch(status -> status == QueueCalls.RUNNING);
      unendedEvents += open.length;
      if (open.length == 0) {
        issued.release();
      } else {
        unended.add(issued);
      }
    }
    left = unended;
    return isRunning || unendedEvents < before;
  }

  private int statusOf(IssuedCommand issued, long event) {
    int status;
    try {
      status = event == IssuedCommand.NO_EVENT ? UNKNOWN : issued.queue.statusOf(event);
    } catch (OpenClException refused) {
      status = UNKNOWN;
    }
    hasFailed |= status == UNKNOWN || status < QueueCalls.COMPLETE;
    return status;
  }
}
