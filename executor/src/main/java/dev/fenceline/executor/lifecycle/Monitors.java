package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.monitor.Lease;
import dev.fenceline.executor.monitor.MonitorThread;
import dev.fenceline.executor.monitor.Rescuer;
import dev.fenceline.executor.monitor.StallWatch;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An executor's watchdog and its rescue, if it has them, each on a thread of its own. */
public final class Monitors {
  public final @Nullable StallWatch watchdog;
  public final @Nullable Rescuer rescuer;

  /** By the role that ends each thread's name. */
  private final Map<String, MonitorThread> threads = new LinkedHashMap<>();

  private final Settings settings;
  private final long graceNanos;

  Monitors(
      MonitorSettings monitorSettings,
      Settings settings,
      boolean inOrder,
      Supplier<? extends List<? extends QueueControl<?>>> queues,
      Supplier<List<Monitored>> watched,
      Consumer<Throwable> onUnrescued) {
    this.settings = settings;
    this.graceNanos = monitorSettings.closeGraceNanos();
    StallWatch watch =
        monitorSettings.watchdog() == null
            ? null
            : new StallWatch(monitorSettings.watchdog(), watched, inOrder, settings.clock());
    watchdog = watch;
    rescuer =
        monitorSettings.rescue() == null
            ? null
            : new Rescuer(monitorSettings.rescue(), queues, onUnrescued, settings.parker());
    if (watch != null) {
      threads.put(
          "watchdog", new MonitorThread(isLast -> isLast ? 0 : watch.look(), settings.parker()));
    }
    if (rescuer != null) {
      threads.put("rescue", rescuer.monitorThread);
    }
  }

  Lease openLease(String name, long periodNanos) {
    if (rescuer == null) {
      throw new IllegalStateException(
          "checkpoint %s would have nothing to run: build the executor with rescue(attempts, hook)"
              .formatted(Text.quote(name)));
    }
    return rescuer.openLease(name, periodNanos, settings.clock());
  }

  void start(DeviceHost<?> host) {
    for (Map.Entry<String, MonitorThread> named : threads.entrySet()) {
      named.getValue().start(task -> host.newBlockingThread(named.getKey(), task));
    }
  }

  boolean isRescueThread() {
    return rescuer != null && rescuer.monitorThread.isCurrentThread();
  }

  void raise(@Nullable QueueState<?> queue, Failure failure) {
    if (rescuer != null) {
      rescuer.raise(queue, failure);
    }
  }

  /**
   * Completes once all rescues so far have ended. Null if there are none that a close could wait
   * for.
   */
  @Nullable LinePoint rescues() {
    return rescuer == null || isRescueThread() ? null : rescuer.allAnswered();
  }

  /** Whether a rescue is blocked, in a call to the executor or for longer than the grace period. */
  boolean isRescueWaiting() {
    return rescuer != null && rescuer.role.isWaiting(graceNanos);
  }

  /** Whether a rescue on another thread is due or running, and not blocked in that way. */
  boolean isRescueAtWork() {
    LinePoint rescues = rescues();
    return rescues != null && !rescues.isComplete() && !isRescueWaiting();
  }

  void closeLeases() {
    if (rescuer != null) {
      rescuer.closeLeases();
    }
  }

  /** The rescue still answers the alarms that it has, and the loss if there is one. */
  void stop(@Nullable Failure loss) {
    closeLeases();
    if (loss != null && rescuer != null) {
      rescuer.raiseLoss(loss);
    }
    for (MonitorThread thread : threads.values()) {
      thread.stop();
    }
  }

  /** A listener's close may be waiting for the rescue, so that one waits for nobody. */
  void join(Deadline deadline) {
    if (!isRescueThread()) {
      for (MonitorThread thread : threads.values()) {
        thread.join(deadline);
      }
    }
  }
}
