package dev.fenceline.executor.event;

import dev.fenceline.queues.Deadline;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/**
 * The time that a draining executor's streams have left, and how they have ended. Any thread may
 * call any method.
 */
public final class DrainLimit {
  /** The part of a drain's timeout that streams get. The rest is for their last items. */
  public static final double FRACTION_FOR_STREAMS = 0.9;

  /** Each draining thread adds its own. */
  private final Queue<Deadline> deadlines = new ConcurrentLinkedQueue<>();

  /** A draining thread adds one for each queue that has a stream, and so does a new stream. */
  private final Queue<BooleanSupplier> watched = new ConcurrentLinkedQueue<>();

  /**
   * Set by a stream's thread before it lowers its counts of open streams and held items, or by a
   * drain that has failed, before it closes the queues. A drain loads it after those.
   */
  private volatile boolean wasAnyCutShort;

  void add(Deadline ofDrain) {
    deadlines.add(ofDrain);
  }

  public void noteCutShort() {
    wasAnyCutShort = true;
  }

  public void watch(BooleanSupplier isAnyStreamUnfinished) {
    watched.add(isAnyStreamUnfinished);
  }

  /** Whether each stream that the drain has met has completed, and has had all its items added. */
  public boolean haveAllCompleted() {
    return watched.stream().noneMatch(BooleanSupplier::getAsBoolean) && !wasAnyCutShort;
  }

  /** How much of the timeout is left, from 1 down to 0. A further drain never raises it. */
  private double fractionLeft() {
    double least = 1;
    for (Deadline deadline : deadlines) {
      least = Math.min(least, deadline.fractionLeft());
    }
    return least;
  }

  /** The same for the part of the timeout that streams get. */
  public double fractionLeftForStreams() {
    return Math.max(0, 1 - (1 - fractionLeft()) / FRACTION_FOR_STREAMS);
  }

  public long remainingNanos() {
    long least = Deadline.FOREVER;
    for (Deadline deadline : deadlines) {
      least = Math.min(least, deadline.remainingNanos());
    }
    return least;
  }
}
