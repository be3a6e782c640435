package dev.fenceline.executor.rig;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.ExecutorBuilder;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.executor.monitor.StallWatch;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.SystemParker;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The shipped executor with no thread, on a {@link SteppedDevice}, under a clock that the test
 * moves. The test's own threads play the workers and the device. The unit tests, the random
 * programs, the model checks and the jcstress tests all use this rig.
 */
public final class SteppedExecutor<C> {
  private static final int MOST_ROUNDS = 10_000;

  public final SteppedDevice<C> device;
  public final WorkExecutor<C> executor;
  public final Engine<C> engine;

  /** A test may set this. */
  public volatile Runnable onClockRead = () -> {};

  /** Written by the test's own thread. Helpers and closing threads only read the time. */
  private volatile long now;

  public SteppedExecutor(UnaryOperator<ExecutorBuilder<C>> options, SteppedDevice<C> device) {
    this(options, device, SystemParker.INSTANCE, 0);
  }

  public SteppedExecutor(
      UnaryOperator<ExecutorBuilder<C>> options,
      SteppedDevice<C> device,
      Parker parker,
      long firstPosition) {
    this.device = device;
    this.executor =
        ExecutorInternals.assemble(
            options.apply(WorkExecutor.builder(device)),
            new Settings(0, null, IdlePolicy.park(), this::readClock, parker, firstPosition));
    this.engine = ExecutorInternals.engineOf(executor);
  }

  public static SteppedExecutor<String> ofLabels(int hardwareQueues, Trait... traits) {
    return ofLabels(UnaryOperator.identity(), hardwareQueues, traits);
  }

  public static SteppedExecutor<String> ofLabels(
      UnaryOperator<ExecutorBuilder<String>> options, int hardwareQueues, Trait... traits) {
    return new SteppedExecutor<>(options, SteppedDevice.ofLabels(hardwareQueues, traits));
  }

  public static SteppedExecutor<Runnable> ofTasks(
      DeviceKind kind, int hardwareQueues, Parker parker) {
    return new SteppedExecutor<>(
        UnaryOperator.identity(), SteppedDevice.ofTasks(kind, hardwareQueues, 16), parker, 0);
  }

  public static SteppedExecutor<Runnable> ofHost(int hardwareQueues) {
    return ofHost(UnaryOperator.identity(), hardwareQueues);
  }

  public static SteppedExecutor<Runnable> ofHost(
      UnaryOperator<ExecutorBuilder<Runnable>> options, int hardwareQueues) {
    return new SteppedExecutor<>(options, SteppedDevice.ofHost(hardwareQueues));
  }

  /** Enqueues the queue's own name so many times. */
  public static void fill(SoftwareQueue<String> queue, int count) {
    IntStream.range(0, count).forEach(i -> queue.enqueue(queue.name()));
  }

  public SoftwareQueue<C> open(String name, int hardwareQueue, int capacity) {
    return executor.queue(name).hardwareQueue(hardwareQueue).capacity(capacity).open();
  }

  public SteppedQueue<C> hardware(int index) {
    return device.queue(index);
  }

  public HostRunner<C> runner(int index) {
    return (HostRunner<C>) engine.dispatcher(index);
  }

  public void advance(long nanos) {
    long later = now + nanos;
    now = later;
  }

  /** Lets time pass, and then gives the watchdog and the rescue a turn. */
  public void oversee(Duration passed) {
    advance(passed.toNanos());
    Optional.ofNullable(engine.monitors().watchdog).ifPresent(StallWatch::look);
    Optional.ofNullable(engine.monitors().rescuer).ifPresent(rescuer -> rescuer.serve(false));
  }

  /** Steps the workers more often than any test needs for them to come to rest. */
  public void dispatch() {
    for (int i = 0; i < 8; i++) {
      engine.workers().forEach(Worker::step);
    }
  }

  /** Runs the oldest batch of hardware queue 0, with each command taking the given time. */
  public void runNext(long nanosEach) {
    advance(nanosEach * hardware(0).batches.element().size());
    hardware(0).runNext();
    dispatch();
  }

  /** Runs hardware queue 0 dry, and returns the most commands that it held at once. */
  public int runAll(long nanosEach) {
    int most = 0;
    dispatch();
    while (!hardware(0).batches.isEmpty()) {
      most = Math.max(most, hardware(0).commandsHeld());
      runNext(nanosEach);
    }
    return most;
  }

  /** One dispatch: by the thread of a host device, or else by the worker if woken. */
  public void dispatch(int index) {
    if (engine.dispatcher(index) instanceof HostRunner<C> runner) {
      runner.takeWakeUp();
      hardware(index).takeSlice(runner);
    } else {
      engine.workerFor(index).step();
    }
  }

  /** One dispatch, and the batches that it gave. */
  public void step(int index) {
    dispatch(index);
    while (hardware(index).tryRunNext()) {}
  }

  /**
   * Dispatches only where a signal has asked for it, so that a lost one shows as work left over.
   * Returns once none is pending.
   */
  public void answerSignals() {
    for (int round = 0; answerOnce(); round++) {
      if (round == MOST_ROUNDS) {
        throw new AssertionError("G9: the dispatcher never comes to rest");
      }
    }
  }

  /** Answers signals and runs batches until real threads would all be asleep. */
  public void runDry() {
    boolean ran = true;
    while (ran) {
      answerSignals();
      ran = false;
      for (int index = 0; index < device.queueCount(); index++) {
        ran |= hardware(index).tryRunNext();
      }
    }
  }

  private boolean answerOnce() {
    boolean answered = false;
    for (Worker worker : engine.workers()) {
      answered |= worker.isWoken();
      worker.step();
    }
    for (int index = 0; index < device.queueCount(); index++) {
      if (engine.dispatcher(index) instanceof HostRunner<C> runner
          && (runner.takeWakeUp() || hardware(index).isAwake())) {
        answered = true;
        hardware(index).takeSlice(runner);
      }
    }
    return answered;
  }

  private long readClock() {
    onClockRead.run();
    return now;
  }
}
