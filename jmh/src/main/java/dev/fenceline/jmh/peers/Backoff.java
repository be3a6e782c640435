package dev.fenceline.jmh.peers;

import java.util.concurrent.locks.LockSupport;

/** What a thread does when it cannot go on. */
enum Backoff {
  SPIN,
  YIELD,
  PARK;

  @SuppressWarnings("ThreadPriorityCheck") // Yielding is one of the peers' tunings.
  void pause() {
    switch (this) {
      case SPIN -> Thread.onSpinWait();
      case YIELD -> Thread.yield();
      case PARK -> LockSupport.parkNanos(1);
    }
  }
}
