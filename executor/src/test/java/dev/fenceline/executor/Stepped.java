package dev.fenceline.executor;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.executor.monitor.StallWatch;
import dev.fenceline.queues.SystemParker;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** An executor with no thread, on a {@link ManualDevice}, under a clock that the test moves. */
final class Stepped {
  final ManualDevice device;
  final WorkExecutor<String> executor;
  final LongAdder clockReadings = new LongAdder();
  volatile long now;
  private final Engine<String> engine;

  Stepped(int hardwareQueues, Trait... traits) {
    this(UnaryOperator.identity(), hardwareQueues, traits);
  }

  Stepped(UnaryOperator<ExecutorBuilder<String>> options, int hardwareQueues, Trait... traits) {
    this(options, new ManualDevice(hardwareQueues, traits));
  }

  Stepped(UnaryOperator<ExecutorBuilder<String>> options, ManualDevice device) {
    this.device = device;
    executor =
        options
            .apply(WorkExecutor.builder(device))
            .assemble(
                new Settings(
                    0, null, IdlePolicy.park(), this::readClock, SystemParker.INSTANCE, 0));
    engine = executor.engine();
  }

  /** For the test's own thread. Helpers and closing threads only read the time. */
  void advance(long nanos) {
    long later = now + nanos;
    now = later;
  }

  /** Lets time pass, and then gives the watchdog and the rescue a turn. */
  void oversee(Duration passed) {
    advance(passed.toNanos());
    Optional.ofNullable(engine.monitors().watchdog).ifPresent(StallWatch::look);
    Optional.ofNullable(engine.monitors().rescuer).ifPresent(rescuer -> rescuer.serve(false));
  }

  static void fill(SoftwareQueue<String> queue, int count) {
    IntStream.range(0, count).forEach(i -> queue.enqueue(queue.name()));
  }

  ManualDevice.ManualQueue hardware(int index) {
    return device.queues.get(index);
  }

  HostRunner<String> runner(int index) {
    return (HostRunner<String>) engine.dispatcher(index);
  }

  /** Steps the workers more often than any test here needs for them to come to rest. */
  void dispatch() {
    for (int i = 0; i < 8; i++) {
      engine.workers().forEach(Worker::step);
    }
  }

  /** Runs the oldest batch of hardware queue 0, with each command taking the given time. */
  void runNext(long nanosEach) {
    advance(nanosEach * hardware(0).batches.element().size());
    hardware(0).runNext();
    dispatch();
  }

  /** Runs hardware queue 0 dry, and returns the most commands that it held at once. */
  int runAll(long nanosEach) {
    int most = 0;
    dispatch();
    while (!hardware(0).batches.isEmpty()) {
      most = Math.max(most, hardware(0).commandsHeld());
      runNext(nanosEach);
    }
    return most;
  }

  private long readClock() {
    clockReadings.increment();
    return now;
  }
}
