package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.lifecycle.DeviceRules;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.MonitorSettings;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.executor.monitor.Rescuer;
import dev.fenceline.executor.trace.Recorder;
import java.time.Duration;
import java.util.EnumSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The options of an executor, from {@link WorkExecutor#builder}. For one thread at a time.
 *
 * <p>No method blocks, except that {@link #build} takes as long as the device needs to start.
 *
 * @param <C> the device's command type
 */
public final class ExecutorBuilder<C> {
  private static final int MAX_ATTEMPTS = 1000;

  private final Device<C> device;
  private int workers = Settings.DEFAULTS.workers();
  private @Nullable ThreadFactory threadFactory;
  private @Nullable IdlePolicy idlePolicy;

  private final EnumSet<Mode> modes = EnumSet.noneOf(Mode.class);
  private @Nullable Watchdog watchdog;
  private @Nullable RescueHook<C> rescueHook;
  private int rescueAttempts;
  private @Nullable Recorder recorder;
  private @Nullable Executor completionExecutor;
  private @Nullable UnaryOperator<Runnable> taskDecorator;
  private @Nullable Consumer<Failure> failureListener;
  private Duration closeGracePeriod = Duration.ofSeconds(5);

  ExecutorBuilder(Device<C> device) {
    this.device = requireNonNull(device, "device is null");
  }

  /**
   * How many workers dispatch, from one up to one for each hardware queue. The default is one; a
   * device whose calls may block has one for each whatever the count, and a thread for each that
   * polls.
   *
   * @param count the number of workers
   * @return this builder
   * @throws IllegalArgumentException if the count is out of range
   */
  public ExecutorBuilder<C> workers(int count) {
    workers = DeviceRules.checkWorkers(count, device);
    return this;
  }

  /**
   * Makes the workers, the device's threads, and those of the watchdog and the rescue. By default
   * they are not daemons, and have names such as {@code fenceline-1-worker-0} and {@code
   * fenceline-1-device-0}.
   *
   * @param factory makes each thread, unstarted
   * @return this builder
   */
  public ExecutorBuilder<C> threadFactory(ThreadFactory factory) {
    threadFactory = requireNonNull(factory, "factory is null");
    return this;
  }

  /**
   * What the threads that dispatch do when idle. By default they stay awake for 50 µs, and then
   * park; on a device that {@link Trait#SHARES_HOST_CORES} they park at once.
   *
   * @param policy the policy to use
   * @return this builder
   */
  public ExecutorBuilder<C> idlePolicy(IdlePolicy policy) {
    idlePolicy = requireNonNull(policy, "policy is null");
    return this;
  }

  /**
   * Completes the futures of this executor's events, and so runs their continuations. It is given
   * one task at a time, for a batch of futures, and a further one only while a continuation is
   * stuck. If it refuses a task, or leaves one unstarted for five seconds, a helper thread does the
   * work instead. By default helper threads do all of it. Closing does not shut it down.
   *
   * @param executor runs the batches
   * @return this builder
   */
  public ExecutorBuilder<C> completionExecutor(Executor executor) {
    completionExecutor = requireNonNull(executor, "executor is null");
    return this;
  }

  /**
   * Wraps each task on the thread that adds it, so that it can carry that thread's context. Tasks
   * are callbacks, the continuations of this executor's futures, and the commands of a device that
   * {@link Trait#TAKES_RUNNABLES}, as a host device does. The wrapper must run its task once, on
   * its own thread, and pass on what that throws. If the decorator throws, nothing is added.
   *
   * @param decorator makes the wrapper of a task; several threads may call it at once
   * @return this builder
   */
  public ExecutorBuilder<C> taskDecorator(UnaryOperator<Runnable> decorator) {
    requireNonNull(decorator, "decorator is null");
    taskDecorator =
        task ->
            requireNonNull(
                decorator.apply(task), "the task decorator returned null: return the task itself");
    return this;
  }

  /**
   * How long a close goes on waiting once nothing that it depends on moves any more. In that time
   * another thread may still signal a timeline. After it, the close fails the waits that are left.
   * A {@link WorkExecutor#drain drain} also uses it to decide that a stream is silent. The default
   * is five seconds, and a period beyond 292 years never ends.
   *
   * @param period zero or more
   * @return this builder
   * @throws IllegalArgumentException if the period is negative
   */
  public ExecutorBuilder<C> closeGracePeriod(Duration period) {
    if (requireNonNull(period, "period is null").isNegative()) {
      throw new IllegalArgumentException(
          "the grace period of a close cannot be %s: use zero or more".formatted(period));
    }
    closeGracePeriod = period;
    return this;
  }

  /**
   * Opens every queue {@link QueueBuilder#synchronous}.
   *
   * @return this builder
   */
  public ExecutorBuilder<C> synchronous() {
    modes.add(Mode.SYNCHRONOUS);
    return this;
  }

  /**
   * Opens every queue with {@link QueueBuilder#recordEnqueueSites}.
   *
   * @return this builder
   */
  public ExecutorBuilder<C> recordEnqueueSites() {
    modes.add(Mode.RECORDS_SITES);
    return this;
  }

  /**
   * Watches the queues for stalls, from a thread of its own. The device's thread then notes each
   * command that it takes, which costs a small allocation.
   *
   * @param chosen its deadline, and what it does then
   * @return this builder
   */
  public ExecutorBuilder<C> watchdog(Watchdog chosen) {
    watchdog = requireNonNull(chosen, "watchdog is null");
    return this;
  }

  /**
   * Tells a listener of each failure that {@link Totals#failed} counts, under every error policy,
   * and of a lost device. It only observes: the failure is still thrown, or logged, as it would be.
   * It runs on the thread that found the failure, so it must not block, and several may run at
   * once. What it throws is logged.
   *
   * @param listener takes each failure
   * @return this builder
   */
  public ExecutorBuilder<C> failureListener(Consumer<? super CommandFailedException> listener) {
    requireNonNull(listener, "listener is null");
    failureListener = failure -> tell(listener, failure);
    return this;
  }

  /**
   * Records the executor's enqueues, dispatches, commands, waits and faults. Several executors may
   * share a trace.
   *
   * @param trace takes the records
   * @return this builder
   */
  public ExecutorBuilder<C> trace(Trace trace) {
    recorder = requireNonNull(trace, "trace is null").recorder;
    return this;
  }

  /**
   * Runs a hook after each failure, loss of the device or missed {@link Checkpoint}, with no
   * further call from anybody. Failures that come together share a rescue. A cancel, an abort and a
   * failure that an error handler takes call for none. If all attempts fail, that is logged, and
   * {@link WorkExecutor#close} throws it.
   *
   * @param attempts how often to try for one failure, from 1 to 1,000
   * @param hook what to run
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public ExecutorBuilder<C> rescue(int attempts, RescueHook<C> hook) {
    if (attempts < 1 || attempts > MAX_ATTEMPTS) {
      throw new IllegalArgumentException(
          "a rescue cannot have %d attempts: use 1 to %d".formatted(attempts, MAX_ATTEMPTS));
    }
    rescueHook = requireNonNull(hook, "hook is null");
    rescueAttempts = attempts;
    return this;
  }

  /**
   * Starts the device and the workers. The executor then owns the device.
   *
   * @return the running executor
   * @throws IllegalArgumentException if the device's traits contradict each other
   * @throws IllegalStateException if the device belongs to another executor
   */
  public WorkExecutor<C> build() {
    StackSpace.require();
    IdlePolicy usual =
        device.traits().contains(Trait.SHARES_HOST_CORES)
            ? IdlePolicy.park()
            : Settings.DEFAULTS.idlePolicy();
    WorkExecutor<C> executor =
        assemble(
            Settings.DEFAULTS.with(
                workers, threadFactory, idlePolicy != null ? idlePolicy : usual));
    executor.engine().startWorkers();
    return executor;
  }

  /** Starts none of the executor's threads, so that a test can step them by hand. */
  WorkExecutor<C> assemble(Settings settings) {
    // The hook runs on a thread that starts only after this method has returned.
    AtomicReference<@Nullable WorkExecutor<C>> executor = new AtomicReference<>();
    RescueHook<C> hook = rescueHook;
    MonitorSettings monitorSettings =
        new MonitorSettings(
            watchdog == null ? null : watchdog.settings,
            hook == null
                ? null
                : new Rescuer.Settings<>(
                    rescueAttempts,
                    CommandFailedException.FACTORY,
                    failure -> hook.attempt(requireNonNull(executor.get()), failure)),
            recorder,
            completionExecutor,
            taskDecorator,
            failureListener,
            TimeUnit.NANOSECONDS.convert(closeGracePeriod),
            CommandFailedException.FACTORY);
    executor.set(
        new WorkExecutor<>(Engine.assemble(device, settings, monitorSettings), modes.clone()));
    return requireNonNull(executor.get());
  }

  private static void tell(Consumer<? super CommandFailedException> listener, Failure failure) {
    try {
      Role.runAsService(
          () ->
              listener.accept(
                  failure.toException(failure.origin(), CommandFailedException.FACTORY)));
    } catch (Throwable thrown) {
      Log.warn("the failure listener threw on: " + failure.describe(failure.origin()), thrown);
    }
  }
}
