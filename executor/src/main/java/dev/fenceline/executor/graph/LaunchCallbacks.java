package dev.fenceline.executor.graph;

import dev.fenceline.executor.core.DueCallback;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.MpscStack;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The callbacks of one launch, each of which gets a helper thread of its own. For the thread that
 * advances the launch, unless stated.
 */
final class LaunchCallbacks {
  /** Those that have been sent, and whose end has not been polled. Monitors read it too. */
  final Set<Sent> running = new ConcurrentSkipListSet<>(Comparator.comparingInt(sent -> sent.step));

  private final FutureCompleter futures;
  private final Runnable onEnd;

  /** So that a device's thread never has to start the relay's. */
  private final Relay.Reservation keepAlive;

  /** Each helper pushes its own, which needs no heap, and then runs {@link #onEnd}. */
  private final MpscStack<Sent> ended = new MpscStack<>();

  private final IntrusiveList<Sent> taken = new IntrusiveList<>();
  private final IntrusiveList<Sent> polled = new IntrusiveList<>();

  /** One callback. */
  static final class Sent extends Link {
    final int step;
    final DueCallback due;

    // Its helper writes these before its push. It has not run if the launch was stopped first.
    boolean hasRun;
    @Nullable Throwable thrown;

    private Sent(int step, DueCallback due) {
      this.step = step;
      this.due = due;
    }
  }

  LaunchCallbacks(FutureCompleter futures, Runnable onEnd) {
    this.futures = futures;
    this.onEnd = onEnd;
    this.keepAlive = futures.relay.reserve();
  }

  boolean isBusy() {
    return !running.isEmpty();
  }

  void send(int step, Runnable task, DueCallback due, BooleanSupplier isStopped) {
    Sent sent = new Sent(step, due);
    running.add(sent);
    futures.relay.execute(() -> run(sent, task, isStopped));
  }

  /** Returns one that has ended, or null. */
  @Nullable Sent poll() {
    ended.drainTo(taken);
    Sent sent = taken.poll();
    if (sent != null) {
      running.remove(sent);
      polled.addLast(sent);
    }
    return sent;
  }

  /** Call this once all that follows the polled ones has been sent. */
  void passPolled() {
    for (Sent sent = polled.poll(); sent != null; sent = polled.poll()) {
      sent.due.onPassed();
    }
  }

  /** Any thread, for a launch that is over or never began. */
  void close() {
    passPolled();
    keepAlive.giveUp();
  }

  private void run(Sent sent, Runnable task, BooleanSupplier isStopped) {
    sent.hasRun = !isStopped.getAsBoolean();
    try {
      if (sent.hasRun) {
        futures.runInside(() -> sent.due.role.run(task));
      }
    } catch (Throwable thrown) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(thrown);
      sent.thrown = thrown;
    }
    ended.push(sent);
    onEnd.run();
  }
}
