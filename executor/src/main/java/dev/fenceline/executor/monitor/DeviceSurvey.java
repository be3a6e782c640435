package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.PendingBatches;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One look at the hardware queues that some work can run on, for queues whose first unsettled slot
 * is up to the device.
 */
final class DeviceSurvey {
  private final long completions;

  /**
   * The batches that the device could be working on: if it is in order, only each hardware queue's
   * oldest.
   */
  private final List<PendingBatches.Item> active;

  DeviceSurvey(List<PendingBatches> hardwareQueues, boolean inOrder) {
    completions = hardwareQueues.stream().mapToLong(PendingBatches::completions).sum();
    active =
        hardwareQueues.stream()
            .flatMap(each -> each.open().stream().limit(inOrder ? 1 : Long.MAX_VALUE))
            .toList();
  }

  /** Null for a queue that only waits its turn behind another's work, which is then to blame. */
  @Nullable Suspect suspect(Monitored queue, long settled) {
    for (PendingBatches.Item item : active) {
      PendingBatches.Taken taken =
          item.queue == queue && item.start <= settled ? item.taken() : null;
      if (taken != null && taken.position >= settled) { // A slice can settle in part.
        return new Suspect(queue, settled, taken, () -> longCommand(item, taken));
      }
    }
    if (queue.isPaused()) {
      return null; // Its futures go on becoming done, even behind continuations that are stuck.
    }
    return active.stream().anyMatch(DeviceSurvey::isBusy)
        ? null
        : new Suspect(queue, settled, completions, () -> notConsuming(queue, settled));
  }

  /** What the device has of a queue's first unsettled range, in words, or null. */
  @Nullable String describeRunning(Monitored queue) {
    return active.stream()
        .filter(item -> item.queue == queue)
        .flatMap(item -> Stream.ofNullable(item.taken()))
        .findFirst()
        .map(taken -> "position " + taken.position + ": " + describe(queue, taken))
        .orElse(null);
  }

  /** A command that the watchdog has given up excuses nobody any more. */
  private static boolean isBusy(PendingBatches.Item item) {
    return !item.isGivenUp.getAsBoolean()
        && (item.taken() != null || (item.source != null && !item.source.isSettled()));
  }

  private static @Nullable Stall longCommand(PendingBatches.Item item, PendingBatches.Taken taken) {
    Stall stall =
        new Stall(
            Stall.Kind.LONG_COMMAND,
            taken.position,
            describe(item.queue, taken),
            Stall.stackOf(taken.runner));
    return item.taken() == taken ? stall : null; // Or the stack is another command's.
  }

  private Stall notConsuming(Monitored queue, long settled) {
    String reason =
        active.stream()
            .filter(item -> item.taken() != null)
            .findFirst()
            .map(item -> "is still held by a command of " + item.queue + " that was given up")
            .orElse("has nothing in hand");
    return new Stall(
        Stall.Kind.DEVICE_NOT_CONSUMING,
        settled,
        "%s %s, and takes no work"
            .formatted(queue.placement().isMoving() ? "the device" : queue.placement(), reason));
  }

  private static String describe(Monitored queue, PendingBatches.Taken taken) {
    String command = "command " + Labels.of(queue.futures(), taken.command);
    return taken.runner == null
        ? "the device has " + command
        : command + " is running on thread " + Text.of(taken.runner);
  }
}
