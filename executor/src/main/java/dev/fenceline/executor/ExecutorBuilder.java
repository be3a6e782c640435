package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.executor.runtime.DeviceRules;
import dev.fenceline.executor.runtime.Engine;
import dev.fenceline.executor.runtime.Settings;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * The options of an executor, from {@link WorkExecutor#builder}. For one thread at a time.
 *
 * @param <C> the device's command type
 */
public final class ExecutorBuilder<C> {
  private final Device<C> device;
  private int workers = Settings.DEFAULTS.workers();
  private @Nullable ThreadFactory threadFactory;
  private IdlePolicy idlePolicy = Settings.DEFAULTS.idlePolicy();

  ExecutorBuilder(Device<C> device) {
    this.device = requireNonNull(device, "device is null");
  }

  /**
   * How many workers dispatch, from one up to one for each hardware queue. The default is one; a
   * device whose calls may block always has one for each, and a thread for each that polls.
   *
   * @throws IllegalArgumentException if the count is out of range
   */
  public ExecutorBuilder<C> workers(int count) {
    workers = DeviceRules.checkWorkers(count, device);
    return this;
  }

  /**
   * Makes the workers and the device's threads. By default they are not daemons, and have names
   * such as {@code fenceline-1-worker-0} and {@code fenceline-1-device-0}.
   */
  public ExecutorBuilder<C> threadFactory(ThreadFactory factory) {
    threadFactory = requireNonNull(factory, "factory is null");
    return this;
  }

  /**
   * What the threads that dispatch do when idle. By default they stay awake for 50 µs, and then
   * park.
   */
  public ExecutorBuilder<C> idlePolicy(IdlePolicy policy) {
    idlePolicy = requireNonNull(policy, "policy is null");
    return this;
  }

  /**
   * Starts the device and the workers. The executor then owns the device.
   *
   * @throws IllegalArgumentException if the device's traits contradict each other
   * @throws IllegalStateException if the device belongs to another executor
   */
  public WorkExecutor<C> build() {
    Engine<C> engine =
        Engine.assemble(device, Settings.DEFAULTS.with(workers, threadFactory, idlePolicy));
    engine.startWorkers();
    return new WorkExecutor<>(engine);
  }
}
