package dev.fenceline.executor.graph;

/**
 * Chooses whether a launch spreads over the hardware queues, or goes to one as a single batch.
 *
 * <p>Each hand-over between two hardware queues takes longer than hundreds of very short commands.
 * So a graph with many nodes is tried as one batch if its last launch was quick, and stays so for
 * as long as that takes under 100 µs. After each launch that takes longer, it spreads for twice as
 * many launches as before, up to 1,024. A single chain has nothing to spread.
 *
 * <p>Any thread writes the fields. Only speed depends on them, so a race may lose an update.
 */
final class Spreading {
  private static final int FEWEST_COMMANDS = 16;
  private static final long QUICK_SPREAD_NANOS = 1_000_000;
  private static final long QUICK_BATCH_NANOS = 100_000;
  private static final int LONGEST_BACKOFF = 1024;

  private final boolean hasAChoice;
  private volatile boolean isOneBatch;
  private volatile int backoff = 1;
  private volatile int untilNextTry;

  Spreading(boolean fitsOneBatch, int commands, int chains) {
    hasAChoice = fitsOneBatch && chains > 1 && commands >= FEWEST_COMMANDS;
    isOneBatch = fitsOneBatch && chains == 1;
  }

  boolean isOneBatch() {
    return isOneBatch;
  }

  boolean needsTimes() {
    return hasAChoice;
  }

  void afterOneBatch(long nanos) {
    int launches = backoff;
    if (nanos > QUICK_BATCH_NANOS) {
      untilNextTry = launches;
      backoff = Math.min(LONGEST_BACKOFF, 2 * launches);
      isOneBatch = false;
    } else if (launches > 1) {
      backoff = launches / 2;
    }
  }

  void afterSpreading(long nanos, int lanes) {
    int left = Math.max(0, untilNextTry - 1);
    untilNextTry = left;
    isOneBatch = left == 0 && nanos * lanes <= QUICK_SPREAD_NANOS;
  }
}
