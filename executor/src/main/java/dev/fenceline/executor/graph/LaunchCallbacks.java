package dev.fenceline.executor.graph;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.event.Role;
import dev.fenceline.queues.MemoryReserve;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The callbacks of one launch, each of which gets a helper thread of its own. */
final class LaunchCallbacks {
  /** Those that have been sent, and whose end has not been polled. Monitors read it too. */
  final Map<Integer, Role> running = new ConcurrentHashMap<>();

  private final FutureCompleter futures;
  private final Runnable onEnd;

  /** So that a device's thread never has to start the relay's. */
  private final Relay.Reservation keepAlive;

  /** Each helper adds to it, and then runs {@link #onEnd}. */
  private final Queue<End> ends = new ConcurrentLinkedQueue<>();

  /**
   * How a callback has ended.
   *
   * @param step which one
   * @param hasRun false if the launch was stopped first
   * @param thrown null unless it failed
   */
  record End(int step, boolean hasRun, @Nullable Throwable thrown) {}

  LaunchCallbacks(FutureCompleter futures, Runnable onEnd) {
    this.futures = futures;
    this.onEnd = onEnd;
    this.keepAlive = futures.relay.reserve();
  }

  boolean isBusy() {
    return !running.isEmpty();
  }

  void send(int step, Runnable task, Role role, BooleanSupplier isStopped) {
    running.put(step, role);
    futures.relay.execute(
        () -> {
          ends.add(isStopped.getAsBoolean() ? new End(step, false, null) : run(step, task, role));
          onEnd.run();
        });
  }

  @Nullable End poll() {
    End end = ends.poll();
    if (end != null) {
      running.remove(end.step);
    }
    return end;
  }

  void close() {
    keepAlive.giveUp();
  }

  private End run(int step, Runnable task, Role role) {
    try {
      futures.runInside(() -> role.run(task));
      return new End(step, true, null);
    } catch (Throwable thrown) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(thrown);
      return new End(step, true, thrown);
    }
  }
}
