package dev.fenceline.device.opencl;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.queues.Lifetime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A device's hardware queues, from start to close. Every call to one holds a gate, so that even a
 * user's close beside a running executor frees nothing that a worker or a poller is using.
 */
final class CommandQueues {
  /** Filled by the starting thread, inside the gate and before any worker runs. */
  final List<CommandQueue> all = new CopyOnWriteArrayList<>();

  private final Context context;
  private final Duration patience;
  private final Lifetime gate = new Lifetime(this::release);

  /** Set by the thread that starts the device. */
  private final AtomicBoolean started = new AtomicBoolean();

  /** How many commands were given up on. Completed by whichever thread was the last in the gate. */
  private final CompletableFuture<Integer> abandoned = new CompletableFuture<>();

  CommandQueues(Context context, Duration patience) {
    this.patience = patience;
    this.context = context;
  }

  List<HardwareQueue<ClCommand>> start(Host host) {
    enter();
    try {
      if (started.getAndSet(true)) {
        throw new IllegalStateException("this device already belongs to an executor: make another");
      }
      for (int i = 0; i < context.queues.size(); i++) {
        all.add(new CommandQueue(context, i, this, host));
      }
      return List.copyOf(all);
    } finally {
      leave();
    }
  }

  void enter() {
    if (!gate.tryHold()) {
      throw context.refusal();
    }
  }

  void leave() {
    gate.drop();
  }

  /** The exception keeps the executor from settling work that may still run. */
  void close() {
    if (all.stream().anyMatch(CommandQueue::isServedByThisThread)) {
      throw new IllegalStateException(
          "close() is refused inside a command or an error handler, which it would wait for: call it from a thread of your own");
    }
    gate.close();
    int count = abandoned.join();
    if (count > 0) {
      throw new IllegalStateException(
          "after a failure, the OpenCL driver has neither run nor ended %d commands for %s: they may still write to their host memory, so never free or reuse that"
              .formatted(count, patience));
    }
  }

  private void release() {
    try {
      int count =
          new DrainAtClose(
                  all.stream().flatMap(queue -> queue.retire().stream()).toList(), patience)
              .await();
      context.close();
      abandoned.complete(count);
    } catch (RuntimeException | Error e) {
      abandoned.completeExceptionally(e);
    }
  }
}
