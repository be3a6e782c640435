package dev.fenceline.jmh.peers;

import java.util.concurrent.locks.LockSupport;

/** What a thread does when it cannot go on. */
enum Backoff {
  SPIN,
  YIELD,
  SPIN_THEN_YIELD,
  PARK;

  private static final int SPINS = 100;

  @SuppressWarnings("ThreadPriorityCheck") // Yielding is one of the peers' tunings.
  void pause(int tries) {
    switch (this) {
      case SPIN -> Thread.onSpinWait();
      case YIELD -> Thread.yield();
      case SPIN_THEN_YIELD -> (tries < SPINS ? SPIN : YIELD).pause(tries);
      case PARK -> LockSupport.parkNanos(1);
    }
  }
}
