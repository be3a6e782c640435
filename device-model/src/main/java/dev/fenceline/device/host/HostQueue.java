package dev.fenceline.device.host;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One hardware queue of a {@link HostDevice}. It runs each batch on the thread that offers it. */
final class HostQueue implements HardwareQueue<Runnable>, Consumer<Runnable> {
  private final LongSupplier clock;

  /** Made for the first traced batch, by the queue's thread. */
  private @Nullable TimingRunner timingRunner;

  /** Written by the queue's thread as it starts, before it first loads {@link #aborted}. */
  private volatile @Nullable Thread thread;

  /** Set by any thread, which then loads the thread and interrupts it. */
  private volatile boolean aborted;

  HostQueue(LongSupplier clock) {
    this.clock = clock;
  }

  @Override
  public void attach() {
    thread = Thread.currentThread();
  }

  @Override
  public boolean offer(Batch<Runnable> batch) {
    if (batch.isTimestamp()) {
      batch.stamped(clock.getAsLong());
    } else if (batch.isTraced()) {
      if (timingRunner == null) {
        timingRunner = new TimingRunner(this, clock);
      }
      timingRunner.runAll(batch);
    } else {
      batch.runAll(this);
    }
    batch.completed();
    return true;
  }

  @Override
  public void flush() {}

  /** Runs one command. */
  @Override
  public void accept(Runnable command) {
    Thread.interrupted(); // One command's interrupt is not the next one's business.
    if (aborted) {
      Thread.currentThread().interrupt(); // But an abort is, for commands granted before it.
    }
    command.run();
  }

  void abort() {
    aborted = true;
    Thread running = thread;
    if (running != null) {
      running.interrupt();
    }
  }
}
