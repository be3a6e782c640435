package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.SlotRing;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How several threads add to one queue's ring without a lock.
 *
 * <pre>
 *   submitted  &lt;=  filled  &lt;=  tail
 * </pre>
 *
 * <p>A producer <em>claims</em> its positions by one compare-and-set on the tail, which accepts the
 * slots and fixes their order. It then <em>fills</em> the first of them, and looks whether the
 * dispatcher is watching. Either the dispatcher sees the claim in its last look before it stops
 * watching, or the producer sees that it has stopped. The token's holder follows with {@code
 * filled}. At a slot that is still empty it goes on to other queues, and {@link UnfilledSlot}
 * brings it back. So a plain command needs no barrier but that of its claim.
 *
 * <p>A plain command is stored as it is, and belongs to the epoch of the slot before it. Anything
 * else is stored as a {@link Packed} entry, which the token's holder unpacks in place. So the lists
 * of epochs and directives, the sites and the latencies still have one writer, in position order.
 */
public final class MultiProducerRing<C> extends CommandRing<C> {
  /** A constant, since linking it after a claim could run out of memory. */
  private static final LongBinaryOperator MAX = Math::max;

  long after1, after2, after3, after4, after5, after6, after7;

  public final LastAdds lastAdds;

  /** A producer grants it to itself, and any thread clears it: see {@link SharedProducer}. */
  volatile LastAdds.@Nullable Last permit;

  private final QueueState<C> queue;

  /** The queue's own ring. Beyond {@link #filled} a slot may hold a packed entry. */
  private final SlotRing<Object> ring;

  /**
   * Raised by the token's holder, with a release that pairs with the load in {@link #awaitSlot}.
   */
  private final PaddedLong filled;

  /**
   * The highest position that a directive has been stored at. Its producer raises this and then
   * alerts. That pairs with an earlier slot's producer, which claims and then reads this.
   */
  private final AtomicLong lastDirective = new AtomicLong(-1);

  /**
   * The latest epoch that is known to have an accepted slot. Raised by that slot's producer, and by
   * any thread that finds the slot filled. The queue gives it its first epoch.
   */
  private final AtomicReference<@Nullable Epoch> newestEpoch = new AtomicReference<>();

  /** Added to by any thread. */
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  private final UnfilledSlot unfilled;

  /** The slots of one call, in the first of them. */
  private record Packed<C>(Entry<C> entry, EpochLink link) {}

  @SuppressWarnings("unchecked") // Readers of commands stay behind the filled position.
  MultiProducerRing(QueueState<C> queue) {
    super(queue.slots, queue.firstPosition);
    this.queue = queue;
    this.ring = (SlotRing<Object>) slots;
    this.filled = new PaddedLong(queue.firstPosition);
    this.lastAdds = new LastAdds(queue.progress.settled);
    this.unfilled = new UnfilledSlot(queue);
  }

  /** The end of the claimed slots. */
  long tail() {
    return tail;
  }

  /** Whether the slots before an end fit. It reads the consumed counter only if it must. */
  public boolean tryReserve(long end) {
    return ring.isReserved(end) || ring.tryReserve(end, queue.progress.consumed.get());
  }

  /** Adds a command to the epoch of the slot before it. False if the tail has moved on. */
  public boolean tryAddAt(SlotRing.Segment segment, long start, C command) {
    return tryClaim(segment, start, start + 1, requireNonNull(command), null);
  }

  /** Returns false if the tail has moved on. Read the link after the tail, so that epochs rise. */
  public boolean tryAddAt(long start, Entry<C> entry, EpochLink link) {
    if (entry.directive != null) {
      entry.directive.beforePlacingAt(start, link.epoch);
    }
    Submission<?> submission = entry.submission;
    if (submission != null) {
      submission.placeAt(start, link.epoch, entry.commands.get(0));
    }
    Packed<C> packed = new Packed<>(entry, link);
    if (!tryClaim(ring.segmentAt(start), start, start + entry.slots(), packed, entry)) {
      return false;
    }
    if (entry.directive != null) {
      lastDirective.accumulateAndGet(start, MAX);
      revokePermit();
    }
    return true;
  }

  /** Whether a directive is at this position or behind it, and may have been hidden by it. */
  boolean hasDirectiveFrom(long position) {
    return lastDirective.get() >= position;
  }

  /** Notes that a slot of this epoch has been accepted. */
  void onAccepted(Epoch epoch) {
    for (Epoch seen = newestEpoch.get();
        seen == null || seen.number < epoch.number;
        seen = newestEpoch.get()) {
      newestEpoch.compareAndSet(seen, epoch);
    }
  }

  Epoch newestEpoch() {
    return requireNonNull(newestEpoch.get());
  }

  @Override
  long fetch(long accepted) {
    long position = filled.getPlain();
    while (position < accepted) {
      Object element = ring.peek(position);
      if (element == null) {
        if (!unfilled.awaitBriefly(position)) {
          break;
        }
      } else if (element instanceof Packed<?> packed) {
        position = unpack(packed, position);
        filled.setRelease(position); // At once, since a directive has left its slot empty.
      } else {
        position++;
      }
    }
    filled.setRelease(position);
    return position;
  }

  /**
   * For an abort: waits until an accepted slot has been filled, and returns its elements. That is
   * none for a directive or a slot that has been emptied, and several for a packed entry.
   */
  @SuppressWarnings("unchecked")
  List<C> awaitSlot(long position) {
    while (true) {
      boolean wasFilled = filled.get() > position;
      Object element = ring.peek(position);
      if (element != null) {
        return element instanceof Packed<?> packed
            ? (List<C>) packed.entry.elements()
            : List.of((C) element);
      }
      if (wasFilled) {
        return List.of();
      }
      Awaiter.pause(queue.parker, this);
    }
  }

  /**
   * Any thread: whether every slot before an accepted tail is filled. If so, {@link #newestEpoch}
   * covers them all.
   */
  boolean isFilledUpTo(long end) {
    long position = filled.get();
    while (position < end) {
      Object element = ring.peek(position);
      if (filled.get() > position) {
        position = filled.get(); // The slot may have been emptied and reused.
      } else if (element instanceof Packed<?> packed) {
        onAccepted(packed.link.epoch);
        position += packed.entry.slots();
      } else if (element != null) {
        position++;
      } else {
        return false;
      }
    }
    return true;
  }

  /**
   * Any thread: passes on the directives of a range that are not yet unpacked, with their epochs.
   */
  void forEachPacked(long start, long end, BiConsumer<Placed, Epoch> action) {
    long limit = Math.min(end, lastDirective.get() + 1);
    for (long position = Math.max(start, filled.get()); position < limit; position++) {
      if (ring.peek(position) instanceof Packed<?> packed
          && packed.entry.directive != null
          && filled.get() <= position) { // Or the slot may have been emptied and reused.
        action.accept(new Placed(position, packed.entry.directive), packed.link.epoch);
      }
    }
  }

  /** The listener runs after each failure or close, on any thread, and must not block. */
  public void listen(Runnable listener) {
    listeners.add(listener);
  }

  @Override
  void onDisturbed() {
    revokePermit();
    listeners.forEach(Runnable::run);
  }

  @Override
  void revokePermit() {
    if (permit != null) {
      permit = null;
    }
  }

  /** An idle queue keeps no permit, since that would keep its thread reachable. */
  @Override
  void stopWatching() {
    super.stopWatching();
    revokePermit();
  }

  /** Returns false if another producer was first. */
  private boolean tryClaim(
      SlotRing.Segment segment, long start, long end, Object element, @Nullable Entry<C> entry) {
    if (!TAIL.compareAndSet((CommandRing<?>) this, start, end)) {
      return false;
    }
    try {
      if (entry == null) {
        segment.setRelease(start, element);
      } else {
        entry.isAccepted = true; // Unless it is beyond the seal, which its producer checks.
        if (entry.submission != null) {
          queue.list(entry.submission); // No later slot can settle before this is filled.
        }
        segment.setVolatile(start, element);
      }
    } catch (VirtualMachineError exhausted) {
      segment.set(start, element); // A claimed slot that stayed empty would stop the ring.
      throw exhausted;
    }
    return true;
  }

  /** The first slot changes last, so an abort finds either the entry or all of its commands. */
  private long unpack(Packed<?> packed, long start) {
    Entry<?> entry = packed.entry;
    if (packed.link.epoch != queue.epochs.current()) {
      onAccepted(packed.link.epoch);
      queue.epochs.start(packed.link, start);
    }
    queue.describe(start, entry);
    List<?> commands = entry.elements();
    for (int i = commands.size() - 1; i > 0; i--) {
      ring.put(start + i, commands.get(i));
    }
    ring.put(start, commands.isEmpty() ? null : commands.get(0));
    return start + entry.slots();
  }
}
