package dev.fenceline.device.host;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Doorbell;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Uninterruptibly;
import dev.fenceline.queues.Waiter;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * One hardware queue of a {@link HostDevice}, and the thread behind it.
 *
 * <p>The thread fetches its own work, so a command passes from its producer to this thread with no
 * worker between them. A device wait is a comparison with the counter that the other queue's thread
 * raises after each batch.
 */
final class HostQueue implements HardwareQueue<Runnable> {
  /** A longer pause is for another device thread, which may need this very core. */
  private static final Spin BETWEEN_ASSISTS = Spin.thenYield(2_000, Long.MAX_VALUE);

  private final int index;
  private final Host host;
  private final Spin idle;
  private final Thread thread;
  private final BatchRing batches = new BatchRing();
  private final Parker parker;
  private final Doorbell doorbell;
  private final Consumer<Runnable> runner = this::run;
  private final LongSupplier clock;
  private final TimingRunner timingRunner;
  private final BooleanSupplier wanted;

  /** For each hardware queue, its last finished sequence. Each is raised by its own thread. */
  private final List<Counter> finished;

  /** Written by any thread, which then rings the doorbell. */
  private volatile boolean stopping;

  HostQueue(int index, Host host, List<Counter> finished, LongSupplier clock, Parker parker) {
    this.clock = clock;
    this.timingRunner = new TimingRunner(runner, clock);
    this.index = index;
    this.host = host;
    this.finished = finished;
    this.parker = parker;
    this.doorbell = new Doorbell(parker);
    this.wanted = () -> host.isAssistDue(index) || doorbell.isRung();
    this.idle = host.idlePolicy()::pause;
    this.thread = host.newThread("device-" + index, this::serve);
  }

  @Override
  public boolean offer(Batch<Runnable> batch) {
    return batches.offer(batch);
  }

  @Override
  public void flush() {
    if (Thread.currentThread() != thread) {
      VarHandle.fullFence(); // The ring's publish is only a release, and the doorbell needs more.
      doorbell.ring();
    }
  }

  @Override
  public void summon() {
    // On its own thread this comes from a running batch, and an assist always follows those.
    if (Thread.currentThread() != thread) {
      doorbell.ring();
    }
  }

  void start() {
    thread.start();
  }

  void stop() {
    stopping = true;
    doorbell.ring();
  }

  void abort() {
    stop();
    thread.interrupt();
  }

  void join() {
    Uninterruptibly.join(thread, Deadline.NEVER);
  }

  private void serve() {
    while (true) {
      doorbell.clear();
      if (stopping) {
        return;
      }
      long delay = host.assist(index);
      boolean ran = runReadyBatches();
      if (delay == NEVER && !ran) {
        sleep();
      } else if (delay != NEVER && delay > 0) {
        parker.spinUntil(wanted, BETWEEN_ASSISTS, delay);
      }
    }
  }

  private boolean runReadyBatches() {
    boolean ran = false;
    for (Batch<Runnable> batch = batches.peek(); batch != null; batch = batches.peek()) {
      Signal awaited = batch.awaited();
      if (awaited != null && !isMet(awaited)) {
        break;
      }
      long sequence = batch.sequence();
      runBatch(batch);
      batches.remove();
      batch.completed();
      finished.get(index).advanceTo(sequence);
      ran = true;
    }
    return ran;
  }

  private void runBatch(Batch<Runnable> batch) {
    if (batch.isTimestamp()) {
      batch.stamped(clock.getAsLong());
    } else if (batch.isTraced()) {
      timingRunner.runAll(batch);
    } else {
      batch.runAll(runner);
    }
  }

  private void run(Runnable command) {
    Thread.interrupted(); // One command's interrupt is not the next one's business.
    if (stopping) {
      thread.interrupt(); // But an abort is, for commands that were reserved before it.
    }
    command.run();
  }

  private void sleep() {
    Thread.interrupted(); // An idle policy that parks would spin on a flag left by a command.
    Batch<Runnable> head = batches.peek();
    Signal awaited = head == null ? null : head.awaited();
    if (awaited == null) {
      doorbell.await(idle, NEVER);
    } else if (!parker.spinUntil(() -> doorbell.isRung() || isMet(awaited), idle, NEVER)) {
      Waiter waiter = counterOf(awaited).whenReached(awaited.sequence(), doorbell::ring);
      doorbell.await(Spin.NONE, NEVER);
      waiter.cancel();
    }
  }

  private boolean isMet(Signal signal) {
    return counterOf(signal).get() >= signal.sequence();
  }

  private Counter counterOf(Signal signal) {
    return finished.get(signal.hardwareQueue());
  }
}
