package dev.fenceline.executor.memory;

import dev.fenceline.executor.core.Epoch;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.AllOf;
import dev.fenceline.executor.event.Point;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a released buffer is free.
 *
 * @param uses nothing uses the buffer once this is over (G11)
 * @param stream stands for the stretch of a queue whose later work comes after those uses anyway.
 *     If there is none, it is an object of its own.
 */
record Release(Point uses, Object stream) {
  static Release against(List<? extends QueueControl<?>> queues) {
    if (queues.size() > 1) {
      return new Release(new AllOf(queues.stream().map(QueueControl::record)), new Object());
    }
    QueueControl<?> queue = queues.get(0);
    Object stream = queue.state.isInOrder() ? queue.state.latestEpoch() : new Object();
    return new Release(queue.record(), stream);
  }

  /** The stream of a queue's next work, or null. It throws if the queue would refuse that work. */
  static @Nullable Object streamOfOpen(QueueState<?> queue) {
    Epoch latest = queue.latestEpoch();
    RuntimeException refusal = queue.refusalIfClosed();
    if (refusal == null) {
      refusal = queue.collectFailureOf(latest);
    }
    if (refusal != null) {
      throw refusal;
    }
    return queue.isInOrder() ? latest : null;
  }

  /**
   * This release, which also covers an earlier one. The buffer may have been acquired for another
   * queue, and then this one's work need not come after the earlier uses.
   */
  @SuppressWarnings("ReferenceEquality")
  Release after(@Nullable Release earlier, @Nullable Object acquiredIn) {
    return earlier == null || earlier == this || acquiredIn == stream || earlier.uses.isOver()
        ? this
        : new Release(new AllOf(Stream.of(earlier.uses, uses)), new Object());
  }
}
