package dev.fenceline.executor.memory;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueControl;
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
 * @param queues the identities of the queues that it was released against
 */
record Release(Point uses, Object stream, List<Object> queues) {
  static Release against(List<? extends QueueControl<?>> queues) {
    if (queues.size() > 1) {
      return new Release(
          new AllOf(queues.stream().map(QueueControl::record)),
          new Object(),
          queues.stream().map(QueueControl::identity).toList());
    }
    QueueControl<?> queue = queues.get(0);
    Object stream = queue.state.isInOrder() ? queue.state.latestEpoch() : new Object();
    return new Release(queue.record(), stream, List.of(queue.identity()));
  }

  /**
   * This release, which also covers an earlier one. The buffer may have been acquired for another
   * queue, and then this one's work need not come after the earlier uses.
   */
  @SuppressWarnings("ReferenceEquality")
  Release after(@Nullable Release earlier, @Nullable Object acquiredFor) {
    boolean isCovered =
        earlier == null
            || earlier == this
            || (acquiredFor != null && queues.contains(acquiredFor))
            || earlier.uses.isOver();
    return isCovered
        ? this
        : new Release(
            new AllOf(Stream.of(requireNonNull(earlier).uses, uses)), new Object(), List.of());
  }
}
