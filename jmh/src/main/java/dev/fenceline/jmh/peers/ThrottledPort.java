package dev.fenceline.jmh.peers;

import java.util.concurrent.CompletableFuture;

/** Gives an unbounded executor a capacity: after each half of it, waits for the half before. */
abstract class ThrottledPort implements Backend.Port {
  private final int half;
  private int added;
  private CompletableFuture<?> halfBefore = CompletableFuture.completedFuture("start");

  ThrottledPort(int capacity) {
    half = capacity / 2;
  }

  abstract void add(Runnable command);

  /** Completes once all so far has run. */
  abstract CompletableFuture<?> mark();

  @Override
  public final void enqueue(Runnable command) {
    add(command);
    if (++added == half) {
      CompletableFuture<?> thisHalf = mark();
      halfBefore.join();
      halfBefore = thisHalf;
      added = 0;
    }
  }

  @Override
  public final void synchronize() {
    mark().join();
  }
}
