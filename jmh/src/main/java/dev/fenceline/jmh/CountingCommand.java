package dev.fenceline.jmh;

/** The nearest thing to a no-op that can prove it ran. One consumer thread runs it. */
final class CountingCommand implements Runnable {
  private static final int MIDDLE = 16;

  /** The count sits in the middle, so that it shares a cache line with nothing. */
  private final long[] padded = new long[2 * MIDDLE];

  @Override
  public void run() {
    padded[MIDDLE]++;
  }

  /** Call this only after waiting for the commands. */
  void requireRuns(long expected) {
    if (padded[MIDDLE] != expected) {
      throw new IllegalStateException(padded[MIDDLE] + " commands ran, of " + expected);
    }
  }
}
