package dev.fenceline.stress;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.executor.queue.Producer;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.runtime.Engine;
import dev.fenceline.executor.runtime.QueueSettings;
import dev.fenceline.executor.runtime.Settings;

/** One software queue of an executor that has no threads. */
final class SteppedQueue {
  private static final Settings FROZEN_CLOCK = new Settings(0, null, IdlePolicy.park(), () -> 0);

  final SteppedDevice device = new SteppedDevice();
  final QueueControl<Runnable> control;
  final Producer<Runnable> producer;

  SteppedQueue(int capacity) {
    control =
        Engine.assemble(device, FROZEN_CLOCK).open(new QueueSettings("q", 0, capacity, 8, false));
    producer = new Producer<>(control.state, control.feed);
  }
}
