package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.LastAdds;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.QueueState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The work that was enqueued during attempts at a rescue, whose failure may be the hook's own
 * doing. For the rescue's thread only.
 */
final class RescueWork {
  /** Whose work failed. Later constants are the likelier to be the hook's. */
  enum Origin {
    /** Work from outside any attempt. */
    USER,

    /** Work that another thread added during one. The hook may have had it do so. */
    UNKNOWN,

    /** Work that the hook added itself. */
    HOOK
  }

  private final List<Span> spans = new ArrayList<>();

  static Map<QueueState<?>, Long> tailsOf(Set<QueueState<?>> queues) {
    return queues.stream().collect(Collectors.toMap(queue -> queue, QueueState::acceptedTail));
  }

  /** After an attempt: notes what has been added to these queues since the tails were read. */
  void noteSince(Map<QueueState<?>, Long> tails, Set<QueueState<?>> queues) {
    Stream.concat(tails.keySet().stream(), queues.stream())
        .distinct()
        .forEach(queue -> note(queue, tails.getOrDefault(queue, -1L)));
  }

  Origin originOf(Alarm alarm) {
    long position = alarm.failure().position();
    return spans.stream()
        .filter(
            span -> span.queue == alarm.queue() && span.start <= position && position < span.end)
        .map(Span::origin)
        .findFirst()
        .orElse(Origin.USER);
  }

  /** Gives an action that forgets what has settled by now. Run it once their alarms are judged. */
  Runnable forgetterOfSettled() {
    Set<Span> settled =
        spans.stream()
            .filter(span -> span.queue.progress.settled.get() >= span.end)
            .collect(Collectors.toSet());
    return () -> spans.removeAll(settled);
  }

  /** The hook's own span goes first, and so wins where the two overlap. */
  private void note(QueueState<?> queue, long start) {
    long end = queue.acceptedTail();
    if (end == start) {
      return;
    }
    if (queue.sharedRing != null) {
      LastAdds own = queue.sharedRing.lastAdds;
      spans.add(new Span(queue, Math.max(start, own.start()), own.end(), Origin.HOOK));
    }
    boolean isLeftByHook =
        start < 0
            && queue.sharedRing == null
            && queue.settings.is(Mode.RESCUE)
            && queue.owner.isVacant();
    spans.add(
        new Span(
            queue,
            start,
            end,
            isLeftByHook || queue.owner.isCurrentThread() ? Origin.HOOK : Origin.UNKNOWN));
  }

  private record Span(QueueState<?> queue, long start, long end, Origin origin) {}
}
