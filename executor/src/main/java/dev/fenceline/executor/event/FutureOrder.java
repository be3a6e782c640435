package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The futures of one queue or timeline that are not done, by position. Only that queue or timeline
 * refers to this, so futures that can never complete are collected with it. Lock-free, and any
 * thread may call any method.
 *
 * <p>Events complete in order. So do the {@code settled()} events of one epoch, but those can lag
 * far behind, and are therefore kept apart. In each set, a future that is due is then found at the
 * head or right before a later one that is due, with no search past those that lag.
 */
final class FutureOrder {
  private final ConcurrentSkipListSet<Completion> ofEvents = new ConcurrentSkipListSet<>();
  private final ConcurrentSkipListSet<Completion> ofSettledEvents = new ConcurrentSkipListSet<>();

  /** Set once, by the first thread that submits a command to the queue. */
  final AtomicReference<@Nullable CommandFutures> commands = new AtomicReference<>();

  /** Any thread raises it after it has added a future, for a runner that is in a long batch. */
  private final AtomicLong additions = new AtomicLong();

  static FutureOrder of(Leaf leaf) {
    return (FutureOrder)
        requireNonNull(
            leaf.futureOrder().updateAndGet(seen -> seen != null ? seen : new FutureOrder()));
  }

  void add(Completion completion) {
    setOf(completion).add(completion);
    additions.incrementAndGet();
  }

  long additions() {
    return additions.get();
  }

  void remove(Completion completion) {
    setOf(completion).remove(completion);
  }

  /** An earlier future that is not done although its event is complete, or null. */
  @Nullable Completion dueBefore(Completion later) {
    Completion found = dueBefore(later, ofEvents);
    return found != null ? found : dueBefore(later, ofSettledEvents);
  }

  private @Nullable Completion dueBefore(Completion later, ConcurrentSkipListSet<Completion> set) {
    Completion previous = firstNotDone(() -> set.lower(later));
    if (previous == null || previous.isEventComplete()) {
      return previous;
    }
    Completion head = firstNotDone(() -> set.stream().findFirst().orElse(null));
    return head != null && head.compareTo(later) < 0 && head.isEventComplete() ? head : null;
  }

  private @Nullable Completion firstNotDone(Supplier<@Nullable Completion> search) {
    Completion found = search.get();
    while (found != null && found.future.isDone()) {
      remove(found);
      found = search.get();
    }
    return found;
  }

  private ConcurrentSkipListSet<Completion> setOf(Completion completion) {
    return completion.isOfSettledEvent ? ofSettledEvents : ofEvents;
  }
}
