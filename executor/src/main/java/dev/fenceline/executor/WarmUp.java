package dev.fenceline.executor;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.queues.Deadline;
import java.time.Duration;

/** Takes a queue along its usual paths, often enough for the JVM to compile them. */
final class WarmUp {
  /** HotSpot's second compiler takes a method after 5,000 to 15,000 calls. */
  private static final int ROUNDS = 30_000;

  /** Bursts of this many go round the ring, and now and then find it full. */
  private static final int BURST = 10_000;

  private static final int ROUNDS_A_BURST = 1000;

  private static final Duration LONGEST = Duration.ofSeconds(1);
  private static final int SCRATCH_RECORDS = 1 << 18;

  private WarmUp() {}

  /** On a scratch executor, with a queue that is opened like the given one. */
  static void rehearseFor(QueueState<?> real) throws InterruptedException {
    ExecutorBuilder<Runnable> builder = WorkExecutor.builder(HostDevice.withQueues(1));
    if (real.meter.track != null) {
      builder.trace(Trace.withCapacity(SCRATCH_RECORDS));
    }
    try (WorkExecutor<Runnable> scratch = builder.build()) {
      QueueBuilder<Runnable> options = scratch.queue("warm-up");
      if (real.sharedRing != null) {
        options.shared();
      }
      if (real.meter.latencies != null) {
        options.recordLatencies();
      }
      run(options.open(), () -> {});
    }
  }

  static <C> void run(SoftwareQueue<C> queue, C command) throws InterruptedException {
    Deadline deadline = Deadline.after(LONGEST);
    for (int round = 1; round <= ROUNDS && !deadline.hasPassed(); round++) {
      queue.enqueue(command);
      Event event = queue.record();
      if (round % 2 == 0) {
        event.synchronize();
      }
      queue.waitFor(event);
      queue.tryEnqueue(command);
      queue.synchronize();
      if (round % ROUNDS_A_BURST == 0) {
        burst(queue, command, deadline);
      }
    }
  }

  private static <C> void burst(SoftwareQueue<C> queue, C command, Deadline deadline)
      throws InterruptedException {
    for (int i = 0; i < BURST && !deadline.hasPassed(); i++) {
      queue.enqueue(command);
    }
    queue.synchronize();
  }
}
