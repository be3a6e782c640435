package dev.fenceline.examples.baseline;

/** A command that keeps its thread busy for a fixed time. */
public record BusyCommand(long nanos) implements Runnable {
  public static final BusyCommand TEN_MICROSECONDS = new BusyCommand(10_000);

  @Override
  public void run() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < nanos) {
      Thread.onSpinWait();
    }
  }
}
