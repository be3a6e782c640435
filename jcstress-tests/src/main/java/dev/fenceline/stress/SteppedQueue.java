package dev.fenceline.stress;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.executor.queue.Producer;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.runtime.Engine;
import dev.fenceline.executor.runtime.QueueSettings;
import dev.fenceline.executor.runtime.Settings;
import dev.fenceline.queues.SystemParker;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** One software queue of an executor that has no threads. */
final class SteppedQueue {
  private static final Settings FROZEN_CLOCK =
      new Settings(0, null, IdlePolicy.park(), () -> 0, SystemParker.INSTANCE, 0);

  final SteppedDevice device = new SteppedDevice();
  final QueueControl<Runnable> control;
  final Producer<Runnable> producer;

  private final AtomicInteger arrived = new AtomicInteger();

  SteppedQueue(int capacity) {
    control =
        Engine.assemble(device, FROZEN_CLOCK).open(new QueueSettings("q", 0, capacity, 8, false));
    producer = new Producer<>(control.state, control.feed);
  }

  /**
   * Both actors call this before their race, and leave it a random few steps apart. Left alone they
   * drift, since one has far more to do, and seldom meet in the same executor.
   */
  void lineUp() {
    arrived.incrementAndGet();
    while (arrived.get() < 2) {
      Thread.onSpinWait();
    }
    for (int steps = ThreadLocalRandom.current().nextInt(16); steps > 0; steps--) {
      Thread.onSpinWait();
    }
  }
}
