package dev.fenceline.jmh.peers;

import dev.fenceline.queues.PaddedLong;

/** Synchronizes by a command that raises a counter, and allocates nothing. */
abstract class Flagged implements Backend.Port {
  /** Raised by the consumer with a release, which pairs with the producer's load. */
  private final PaddedLong reached = new PaddedLong(0);

  private final Runnable raise = this::raise;
  private final Backoff waiting;

  Flagged(Backoff waiting) {
    this.waiting = waiting;
  }

  @Override
  public final void synchronize() throws InterruptedException {
    long before = reached.get();
    enqueue(raise);
    while (reached.get() == before) {
      waiting.pause();
    }
  }

  private void raise() {
    reached.setRelease(reached.getPlain() + 1);
  }
}
