package dev.fenceline.jmh.peers;

import dev.fenceline.queues.PaddedLong;

/** Synchronizes by a command that raises a counter. */
abstract class CountingPort implements Backend.Port {
  /** Raised by the consumer with a release, which pairs with the producer's load. */
  private final PaddedLong reached = new PaddedLong(0);

  private final Runnable raise = this::raise;
  private final Backoff waiting;

  CountingPort(Backoff waiting) {
    this.waiting = waiting;
  }

  @Override
  public final void synchronize() throws InterruptedException {
    sendAndWait(raise);
  }

  @Override
  public final void call(Runnable command) throws InterruptedException {
    sendAndWait(
        () -> {
          command.run();
          raise();
        });
  }

  private void sendAndWait(Runnable raising) throws InterruptedException {
    long before = reached.get();
    enqueue(raising);
    for (int tries = 0; reached.get() == before; tries++) {
      waiting.pause(tries);
    }
  }

  private void raise() {
    reached.setRelease(reached.getPlain() + 1);
  }
}
