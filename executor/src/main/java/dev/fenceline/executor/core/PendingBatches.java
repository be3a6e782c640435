package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Point;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The batches that one hardware queue has not completed. It is kept only for a watchdog. */
public final class PendingBatches {
  /**
   * Added to in the order begun, as a rule by the token's holder. Adders and the watchdog remove.
   */
  private final ConcurrentLinkedQueue<Item> items = new ConcurrentLinkedQueue<>();

  /** Raised by the device. */
  private final AtomicLong completions = new AtomicLong();

  /**
   * Set by a device the first time that it takes a command with {@code next()}. A driver's first
   * batches have one command each, unless it is timed.
   */
  private volatile boolean takesAhead;

  PendingBatches(boolean timed) {
    takesAhead = timed;
  }

  /** Any thread. Oldest first. */
  public List<Item> open() {
    items.removeIf(item -> item.over);
    return List.copyOf(items);
  }

  public long completions() {
    return completions.get();
  }

  /** Lists a command that is not in any batch, for a thread that has found it running. */
  public Item addRunning(Monitored owner, Object command, Thread runner) {
    Item item = new Item(owner, owner::isStuck, owner.settled(), null);
    item.onTaken(command, runner);
    add(item);
    return item;
  }

  /** A device that may take commands ahead shows its progress only by completing batches. */
  int largestBatch() {
    return takesAhead ? 1 : Integer.MAX_VALUE;
  }

  /** Call this only once the batch is accepted, by when it may be over. */
  void add(Item item) {
    for (Item first = items.peek(); first != null && first.over; first = items.peek()) {
      items.remove(first);
    }
    items.add(item);
  }

  /** One batch. The device writes its progress, with stores that pair with the watchdog's loads. */
  public final class Item {
    public final Monitored queue;
    public final BooleanSupplier isGivenUp;
    public final long start;

    /** What the batch waits for, if it is a wait. */
    public final @Nullable Point source;

    private final AtomicReference<@Nullable Taken> taken = new AtomicReference<>();
    private volatile boolean over;

    Item(Monitored queue, BooleanSupplier isGivenUp, long start, @Nullable Point source) {
      this.isGivenUp = isGivenUp;
      this.queue = queue;
      this.start = start;
      this.source = source;
    }

    /** Null until the device has taken a command, and once the batch is over. */
    public @Nullable Taken taken() {
      return taken.get();
    }

    /** The device has the next command, and runs it on the given thread or elsewhere. */
    void onTaken(Object command, @Nullable Thread runner) {
      Taken seen = taken.getPlain();
      taken.setRelease(new Taken(seen == null ? start : seen.position + 1, command, runner));
      if (runner == null && !takesAhead) {
        takesAhead = true;
      }
    }

    public void onCompleted() {
      completions.incrementAndGet();
      over = true;
      taken.set(null);
    }
  }

  /** The command that the device took last. Compared by identity, so as to call no user's code. */
  public static final class Taken {
    public final long position;

    public final Object command;

    /** Null unless the device runs it on a host thread. */
    public final @Nullable Thread runner;

    private Taken(long position, Object command, @Nullable Thread runner) {
      this.position = position;
      this.command = command;
      this.runner = runner;
    }
  }
}
