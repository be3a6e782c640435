package dev.fenceline.executor.core;

import dev.fenceline.queues.Deadline;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The time that a draining executor's streams have left. Any thread may call any method. */
public final class StreamLimit {
  /** Each draining thread adds one. */
  private final Queue<Deadline> ends = new ConcurrentLinkedQueue<>();

  /**
   * Set by a stream's thread before it lowers its counts in {@link OpenStreams}, or by a drain
   * before it closes the queues. A drain loads it after those.
   */
  private volatile boolean wasAnyCutShort;

  public void add(Deadline end) {
    ends.add(end);
  }

  public void noteCutShort() {
    wasAnyCutShort = true;
  }

  public boolean wasAnyCutShort() {
    return wasAnyCutShort;
  }

  /** From 1 down to 0. A further drain never raises it. */
  double shareLeft() {
    double least = 1;
    for (Deadline end : ends) {
      least = Math.min(least, end.shareLeft());
    }
    return least;
  }
}
