package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Signal;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.MemoryReserve;
import dev.fenceline.executor.trace.Track;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.SlotReader;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of slots in a producer's ring, as its device sees it. The commands are never copied.
 *
 * <p>The token's holder fills a range, and the device's own queue publishes it. From then on the
 * device alone writes its progress, until a {@link Notice} hands that back. It is reused once it
 * has been both returned by the device and retired by its queue.
 */
final class Range<C> implements Batch<C> {
  private static final PaddedLong NEVER_URGENT = new PaddedLong(0);

  // Written by the token's holder before the offer.
  private @Nullable ScheduledQueue<C> scheduled;
  private @Nullable Epoch epoch;
  private @Nullable QueuePoint source;
  private @Nullable Signal signal;
  private PendingBatches.@Nullable Item item;
  private @Nullable Stamp stamp;
  private @Nullable Track track;
  private long dispatchedAt;
  private long start;
  private long end;
  private long sequence;
  private int size;
  private int largestGrant;

  /** Null unless this range is a slice. */
  private @Nullable TimeSlicer<C> slicer;

  // Written by the device. The reader's limit is the end of the commands granted so far.
  private final SlotReader<C> reader = new SlotReader<>();
  private boolean consumed;
  private boolean completed;
  private boolean paused;
  private int grantSize;
  private long begunAt;
  private long grantedAt;

  // The token's holder's own.
  long offeredAt;
  long settlesTo;
  boolean returned;
  boolean retired;

  /** Whether its slots have been given back, after which they may hold other commands. */
  boolean vacated;

  /** Commands of ranges merged into this one, which an earlier failure would leave in doubt. */
  long takenBehind;

  private int credits;

  private final Notice<C> consumedNotice = new Notice<>(this, false);
  private final Notice<C> completedNotice = new Notice<>(this, true);

  void setCommands(
      ScheduledQueue<C> scheduled, Epoch epoch, long start, long end, int grantSize, long now) {
    set(scheduled, epoch, start, end, (int) (end - start));
    this.largestGrant = grantSize;
    this.grantSize = grantSize;
    this.offeredAt = now;
    this.slicer = scheduled.isSliced() ? scheduled.scheduler.dispatcher.slicer : null;
  }

  /** Once a paused slice has come back: leaves only the commands that it has not run. */
  void dropTaken() {
    start = reader.position();
    size = (int) (end - start);
  }

  /** Readies the rest of a paused slice for another offer. */
  void resume(int grantSize, long now) {
    long passedOverTo = settlesTo;
    setCommands(scheduled(), epoch(), start, end, grantSize, now);
    settlesTo = passedOverTo;
  }

  void setWait(
      ScheduledQueue<C> scheduled,
      Epoch epoch,
      long position,
      QueuePoint source,
      @Nullable Signal signal) {
    this.source = source;
    set(scheduled, epoch, position, position + 1, 0);
    this.signal = signal;
  }

  /** It takes a credit, so that timestamps cannot flood the device. */
  void setStamp(ScheduledQueue<C> scheduled, Epoch epoch, long position, Stamp stamp) {
    set(scheduled, epoch, position, position + 1, 0);
    this.stamp = stamp;
    credits = 1;
    track = stamp.isTraced ? track : null;
  }

  private void set(ScheduledQueue<C> scheduled, Epoch epoch, long start, long end, int size) {
    track = source == null ? scheduled.queue.meter.track : null;
    dispatchedAt = track == null ? 0 : System.nanoTime();
    this.scheduled = scheduled;
    this.epoch = epoch;
    this.start = start;
    this.end = end;
    this.size = size;
    reader.open(scheduled.queue.slots, start);
    item =
        scheduled.scheduler.pendingBatches == null
            ? null
            : scheduled.scheduler.pendingBatches.new Item(scheduled.queue, epoch, start, source);
    settlesTo = end;
    credits = size;
    consumed = false;
    completed = false;
    paused = false;
    slicer = null;
    returned = false;
    retired = false;
    vacated = false;
    takenBehind = 0;
  }

  /** Lets go of the queue, which a pooled range must not keep reachable. */
  void clear() {
    scheduled = null;
    epoch = null;
    reader.close();
    source = null;
    signal = null;
    item = null;
    stamp = null;
    track = null;
  }

  @Override
  public long sequence() {
    return sequence;
  }

  @Override
  public Object origin() {
    return scheduled().queue.identity;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public @Nullable Signal awaited() {
    return source == null || source.isSettled() || epoch().dropsWaitAt(start) ? null : signal;
  }

  @Override
  public @Nullable C next() {
    C command = hasNext() ? reader.next() : null;
    if (item != null && command != null) {
      item.onTaken(command, null);
    }
    return command;
  }

  @Override
  public void runAll(Consumer<? super C> runner) {
    Consumer<? super C> each = item == null ? runner : noting(item, runner);
    PaddedLong urgent = slicer == null ? NEVER_URGENT : slicer.urgent;
    while (hasNext()) {
      try {
        if (urgent.get() != 0) {
          each.accept(requireNonNull(reader.next()));
        } else {
          reader.drain(each, epoch(), urgent);
        }
      } catch (Throwable thrown) {
        failed(taken() - 1, thrown);
      }
    }
  }

  private Consumer<C> noting(PendingBatches.Item watched, Consumer<? super C> runner) {
    return command -> {
      watched.onTaken(requireNonNull(command), Thread.currentThread());
      runner.accept(command);
    };
  }

  /** A cancel ends a grant early. An abort does not, since it cannot return granted commands. */
  private boolean hasNext() {
    if (epoch().isInterrupted()) {
      giveUpIfStopped();
      return false;
    }
    return !tryPause() && (reader.hasNext() || grantMore());
  }

  /** A slice runs at least one command, and its time starts with that one. */
  private boolean tryPause() {
    if (slicer == null || paused || size == 1 || taken() == size) {
      return paused;
    }
    boolean isGrantUsedUp = !reader.hasNext();
    if (isGrantUsedUp || slicer.isYieldRequested()) {
      long now = slicer.now();
      if (taken() == 0) {
        begunAt = now;
        grantSize = 1;
      } else if (slicer.isTimeUp(now - begunAt)) {
        paused = epoch().tryReturnGrant(reader.position(), reader.limit());
      } else if (isGrantUsedUp) {
        grantSize = Math.min(largestGrant, TimeSlicer.nextGrant(grantSize, now - grantedAt));
      }
      grantedAt = isGrantUsedUp ? now : grantedAt;
    }
    return paused;
  }

  private boolean giveUpIfStopped() {
    boolean stopped = epoch().isStopped();
    if (stopped && taken() < size) {
      epoch().giveUpFrom(reader.position());
    }
    return stopped;
  }

  private boolean grantMore() {
    long position = reader.position();
    long wanted = Math.min(start + size, position + grantSize);
    if (wanted == position || !epoch().grant(position, wanted)) {
      return false;
    }
    reader.setLimit(wanted);
    return true;
  }

  @Override
  public boolean isTimestamp() {
    return stamp != null;
  }

  @Override
  public void stamped(long nanos) {
    requireOpen();
    requireNonNull(stamp, "the device stamped a batch that is no timestamp").set(nanos);
    if (track != null) {
      track.stamped(dispatchedAt, start, nanos);
    }
  }

  @Override
  public boolean isTraced() {
    return track != null && track.origin.clock != null;
  }

  @Override
  public void ran(int index, long startNanos, long endNanos) {
    if (track != null) {
      track.ran(startNanos, endNanos, start + Objects.checkIndex(index, size));
    }
  }

  @Override
  public void failed(int index, Throwable cause) {
    MemoryReserve.FOR_A_COMMAND.releaseFor(cause);
    requireOpen();
    requireNonNull(cause, "cause is null");
    if (stamp != null && index == 0) {
      stamp.fail(cause);
      return;
    }
    long position = start + Objects.checkIndex(index, taken());
    scheduled().queue.faults.report(epoch(), position, FaultKind.COMMAND, cause);
    if (epoch().skips(position)) {
      reader.setLimit(start);
    }
  }

  @Override
  public void consumed() {
    requireOpen();
    if (!consumed) {
      requireEmptied("consumed");
      consumed = true;
      post(consumedNotice);
    }
  }

  @Override
  public void completed() {
    requireOpen();
    if (source != null && !epoch().skips(start)) {
      epoch().inherit(source.failureOnceRun(), start); // Before the device takes a dependant.
    } else {
      requireEmptied("completed");
    }
    if (stamp != null
        && !stamp.isSet()
        && !stamp.hasFailed()
        && !epoch().isStopped()
        && !epoch().skips(start)) {
      throw new IllegalStateException(
          "the device completed a timestamp batch without calling stamped()");
    }
    if (track != null && taken() > 0) {
      track.completed(dispatchedAt, start, taken());
    }
    if (paused) {
      scheduled().scheduler.attention.onPaused();
    }
    completed = true;
    if (item != null) {
      item.onCompleted();
    }
    post(completedNotice);
  }

  /** Once posted, this range may be reused. */
  private void post(Notice<C> notice) {
    scheduled().scheduler.takeBack(notice);
  }

  private void requireEmptied(String verb) {
    if (taken() < size && !paused && !giveUpIfStopped() && !epoch().skips(reader.position())) {
      throw new IllegalStateException(
          "the device %s a batch after taking %d of its %d commands: call next() until null"
              .formatted(verb, taken(), size));
    }
  }

  private void requireOpen() {
    if (completed) {
      throw new IllegalStateException("the device used a batch after completed()");
    }
  }

  /** The token's holder only, once the offer is accepted. */
  void onDispatched() {
    if (track != null && stamp == null) {
      track.dispatched(dispatchedAt, start, (int) (end - start));
    }
  }

  /** True once the device has returned a slice with commands left, until it is offered again. */
  boolean isPaused() {
    return paused;
  }

  int credits() {
    return credits;
  }

  void setSequence(long value) {
    sequence = value;
  }

  /** The credits that this range still holds, which it then no longer does. */
  int takeCredits() {
    int held = credits;
    credits = 0;
    return held;
  }

  ScheduledQueue<C> scheduled() {
    return requireNonNull(scheduled);
  }

  Epoch epoch() {
    return requireNonNull(epoch);
  }

  /** What this range waits for, or null if it has commands. */
  @Nullable QueuePoint source() {
    return source;
  }

  PendingBatches.@Nullable Item item() {
    return item;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  int taken() {
    return (int) (reader.position() - start);
  }

  /** The device's word that it has consumed or completed a range. */
  static final class Notice<C> extends Link {
    final Range<C> range;
    final boolean completed;

    private Notice(Range<C> range, boolean completed) {
      this.range = range;
      this.completed = completed;
    }
  }
}
