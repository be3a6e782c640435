package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.trace.HardwareQueueMeter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;

/**
 * An executor's totals at one moment.
 *
 * @param accepted the entries ever added
 * @param finished those that are over
 * @param failed those that have failed
 * @param skipped the commands that were passed over
 * @param inDoubt the commands that may or may not have run
 * @param fullNanos the time for which producers were blocked
 * @param queues how many are unfinished
 */
public record Sums(
    long accepted,
    long finished,
    long failed,
    long skipped,
    long inDoubt,
    long fullNanos,
    int queues) {
  /**
   * Producers count nothing, so what was accepted is what has finished and what is left. Those are
   * read in this order, which can miss a slot that finishes meanwhile but never counts one twice.
   *
   * @param mostAccepted the highest result so far, which keeps the total from falling
   */
  static <C> Sums of(
      List<HardwareQueueMeter> meters,
      List<QueueControl<C>> queues,
      List<AttachedWork<C>> attached,
      AtomicLong mostAccepted) {
    long finished = sum(meters, HardwareQueueMeter::finished);
    long left =
        sum(queues, queue -> queue.state.uncountedSlots()) + sum(attached, AttachedWork::pending);
    return new Sums(
        mostAccepted.accumulateAndGet(finished + left, Math::max),
        finished,
        sum(meters, meter -> meter.failed.get()),
        sum(meters, meter -> meter.skipped.get()),
        sum(meters, meter -> meter.inDoubt.get()),
        sum(meters, meter -> meter.full.nanos()),
        (int)
            sum(
                queues,
                queue -> queue.state.isFinished() || queue.state.settings.is(Mode.CHILD) ? 0 : 1));
  }

  private static <T> long sum(List<T> parts, ToLongFunction<T> figure) {
    return parts.stream().mapToLong(figure).sum();
  }
}
