package dev.fenceline.executor.core;

import dev.fenceline.device.Signal;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One queue's turn on a host device. It can pause between any two commands. It first gives its
 * grant back, and does not pause if a cancel or an abort has frozen that grant.
 *
 * <p>Reading the clock costs as much as a short command. So a slice reads it after each command
 * only while an urgent queue waits, and otherwise once for each grant. Its first grant is of one
 * command, and its grants grow only while they are quick.
 *
 * <p>A queue that has submissions gets its grants one command at a time, and the clock is read as
 * seldom as before. A withdrawn command ends the slice, and must leave none behind it that an abort
 * counts as begun.
 */
final class Slice<C> extends Range<C> {
  /** With the command that overruns it, this stays within two commands or 20 µs. */
  private static final long URGENT_NANOS = 10_000;

  private static final long RELAXED_NANOS = 100_000;
  private static final long QUICK_GRANT_NANOS = 2_000;
  private static final int LARGEST_GRANT = 64;
  private static final int GRANT_GROWTH = 4;

  private final SliceRunner<C> runner;

  private final LongSupplier clock;

  /** Written by the token's holder before the offer. */
  private int largestGrant;

  // Written by the device.
  private boolean paused;
  private long begunAt;
  private long grantedAt;

  /** How many commands run between two readings of the clock, and where the next is due. */
  private int stride;

  private long strideEnd;

  Slice(SliceRunner<C> runner) {
    super(runner.arrivals.urgent, null);
    this.runner = runner;
    this.clock = runner.context.clock();
  }

  /** The token's holder only, while the slice is not in use: names the thread that runs it next. */
  void runOn(HostRunner<C> host) {
    urgent = host.arrivals.urgent;
    pendingBatches = host.pendingBatches();
  }

  void start(
      QueueState<C> queue,
      Epoch epoch,
      long start,
      long end,
      @Nullable TimestampSlot stamp,
      int maxInFlight) {
    fill(queue, epoch, start, end, stamp, null);
    largestGrant = Math.max(1, Math.min(LARGEST_GRANT, maxInFlight / Window.GRANTS_PER_WINDOW));
    grantSize = 1;
    stride = 1;
    strideEnd = start;
    paused = false;
    onDispatched();
  }

  boolean mayPause() {
    return size > 1;
  }

  boolean isPaused() {
    return paused;
  }

  @Override
  public @Nullable Signal awaited() {
    return null;
  }

  @Override
  public void consumed() {
    requireOpen();
  }

  /** A slice runs at least one command, and its time starts with that one. */
  @Override
  boolean tryPause() {
    if (paused || !mayPause()) {
      return paused;
    }
    boolean isGrantUsedUp = !reader.hasNext() && (!mayHaveSubmissions || takenEnd() >= strideEnd);
    boolean isUrgent = urgent.get() != 0;
    if (isGrantUsedUp || isUrgent) {
      long now = clock.getAsLong();
      if (taken() == 0) {
        begunAt = now;
      } else if (now - begunAt >= (isUrgent ? URGENT_NANOS : RELAXED_NANOS)) {
        pauseAt(takenEnd());
      } else if (isGrantUsedUp) {
        stride = nextStride(now - grantedAt);
        grantSize = mayHaveSubmissions ? 1 : stride;
      }
      if (isGrantUsedUp) {
        grantedAt = now;
        strideEnd = takenEnd() + stride;
      }
    }
    return paused;
  }

  @Override
  void pauseAt(long position) {
    paused = epoch().tryReturnGrant(position, reader.limit());
  }

  @Override
  void onProgress(long position) {
    runner.onSliceProgress(position);
  }

  @Override
  void beforeCompletion() {
    if (!paused) {
      requireEmptied("completed");
    }
  }

  @Override
  void giveBack() {
    runner.onSliceCompleted();
  }

  private int nextStride(long nanosOfLast) {
    if (nanosOfLast < QUICK_GRANT_NANOS) {
      return Math.min(largestGrant, GRANT_GROWTH * stride);
    }
    return nanosOfLast < URGENT_NANOS ? stride : 1;
  }
}
