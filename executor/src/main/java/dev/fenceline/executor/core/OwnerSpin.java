package dev.fenceline.executor.core;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import java.util.function.BooleanSupplier;

/**
 * The start of an owner's synchronize. Most end within microseconds, and those then need no mark,
 * no claim and no waiter, each of which costs cache misses on both cores. It decides nothing: the
 * fence follows in any case, and the tail stands still meanwhile.
 *
 * <p>It is its own condition and its own way of spinning, so that it learns how long it has waited
 * without another reading of the clock. For the waiting thread only.
 */
final class OwnerSpin implements BooleanSupplier, Spin {
  /** A yield could give the core to another queue's backlog, for a whole time slice. */
  private static final Spin BESIDE_OTHERS = Spin.only(4_000);

  private static final Spin ALONE = Spin.thenYield(4_000, 6_000);

  /** A caller that parked as well would pay for a second wake-up, as slow as the first. */
  private static final Spin WAKE_UP = Spin.thenYield(0, 250_000);

  private final Counter settled;
  private final long tail;
  private final Spin spin;
  private long waitedNanos;

  private OwnerSpin(Counter settled, long tail, Spin spin) {
    this.settled = settled;
    this.tail = tail;
    this.spin = spin;
  }

  static void spinBriefly(QueueControl<?> control, Deadline deadline) {
    QueueState<?> queue = control.state;
    Counter settled = queue.progress.settled;
    long tail = queue.ring.tail;
    if (settled.get() >= tail) {
      return; // A device thread that is asleep may stay so.
    }
    control.dispatchSoon();
    Dispatcher<?> dispatcher = control.dispatcher;
    if (dispatcher.sharesHostCores) {
      return;
    }
    boolean isAlone = queue.ring.followed || dispatcher.isDeviceThreadIdle();
    OwnerSpin own = new OwnerSpin(settled, tail, isAlone ? ALONE : BESIDE_OTHERS);
    if (!queue.parker.spinUntil(own, own, deadline.remainingNanos())) {
      long start = System.nanoTime();
      queue.parker.spinUntil(
          () -> !dispatcher.isDeviceThreadWaking(), WAKE_UP, deadline.remainingNanos());
      own.waitedNanos += System.nanoTime() - start;
    }
    queue.meter.waiting.addAsOwner(own.waitedNanos);
  }

  @Override
  public boolean getAsBoolean() {
    return settled.get() >= tail;
  }

  @Override
  public boolean pause(long nanos) {
    waitedNanos = nanos;
    return spin.pause(nanos);
  }
}
