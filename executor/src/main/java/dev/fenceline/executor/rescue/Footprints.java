package dev.fenceline.executor.rescue;

import dev.fenceline.executor.state.QueuePoint;
import dev.fenceline.executor.state.QueueSettings.Mode;
import dev.fenceline.executor.state.QueueState;
import java.util.ArrayList;
import java.util.List;

/**
 * The work that the rescue hook has enqueued, whose failure must not earn it fresh attempts. That
 * is all of a queue that it opened, and what was added to others while it ran, unless another
 * thread owns them. For the rescue's thread only.
 */
final class Footprints {
  private final List<Span> spans = new ArrayList<>();

  /** After an attempt: notes what it may have added since these tails were read. */
  void noteSince(List<QueuePoint> tails) {
    for (QueuePoint start : tails) {
      QueueState<?> queue = start.queue;
      long end = queue.acceptedTail();
      if (end > start.position && (queue.owner.isCurrentThread() || queue.owner.isVacant())) {
        spans.add(new Span(queue, start.position, end));
      }
    }
  }

  boolean include(Alarm alarm) {
    QueueState<?> queue = alarm.queue();
    long position = alarm.failure().position();
    return queue != null
        && (queue.settings.is(Mode.RESCUE)
            || spans.stream()
                .anyMatch(
                    span -> span.queue == queue && span.start <= position && position < span.end));
  }

  /** Gives an action that forgets what has settled by now. Run it once their alarms are judged. */
  Runnable forgetterOfSettled() {
    List<Span> settled =
        spans.stream().filter(span -> span.queue.progress.settled.get() >= span.end).toList();
    return () -> spans.removeAll(settled);
  }

  private record Span(QueueState<?> queue, long start, long end) {}
}
