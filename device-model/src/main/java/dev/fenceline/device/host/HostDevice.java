package dev.fenceline.device.host;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.clock.ModelClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A device whose commands are {@link Runnable}s. Each hardware queue is a thread that runs them in
 * order. A command that throws anything fails its own software queue, and the thread carries on.
 *
 * <p>Any thread may make one. The methods of {@link Device} are its executor's to call.
 */
public final class HostDevice implements Device<Runnable> {
  private static final int MAX_QUEUES = 1024;

  private static final AtomicLong SERIALS = new AtomicLong();

  private final int queueCount;
  private final ModelClock model;
  private final ClockDomain domain;
  private final long madeAt = System.nanoTime();
  private final AtomicBoolean started = new AtomicBoolean();

  /** Written once, by the thread that starts the device. */
  private volatile List<HostQueue> queues = List.of();

  private HostDevice(int queueCount, ModelClock model) {
    this.model = requireNonNull(model, "clock is null");
    this.domain =
        model.newDomain("host-device-" + SERIALS.incrementAndGet(), /* followsRealTime= */ true);
    this.queueCount = queueCount;
  }

  /**
   * Makes a device for one executor, which starts its threads.
   *
   * @param count the number of hardware queues, from 1 to 1,024
   * @return a device for one executor
   * @throws IllegalArgumentException if the count is out of range
   */
  public static HostDevice withQueues(int count) {
    return withQueues(count, ModelClock.exact());
  }

  /**
   * Like {@link #withQueues(int)}, with a clock that differs so from {@link System#nanoTime}.
   *
   * @param count the number of hardware queues, from 1 to 1,024
   * @param clock its offset, drift and tick
   * @return a device for one executor
   * @throws IllegalArgumentException if the count is out of range
   */
  public static HostDevice withQueues(int count, ModelClock clock) {
    if (count < 1 || count > MAX_QUEUES) {
      throw new IllegalArgumentException(
          "a host device cannot have %d hardware queues: use 1 to %d".formatted(count, MAX_QUEUES));
    }
    return new HostDevice(count, clock);
  }

  @Override
  public int queueCount() {
    return queueCount;
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.IN_ORDER, Trait.CAN_SKIP, Trait.RUNS_INLINE, Trait.TAKES_RUNNABLES);
  }

  @Override
  public Optional<ClockDomain> clock() {
    return Optional.of(domain);
  }

  @Override
  public long readClock() {
    return model.read(System.nanoTime(), madeAt);
  }

  @Override
  public List<HardwareQueue<Runnable>> start(Host host) {
    if (started.getAndSet(true)) {
      throw new IllegalStateException(
          "this device already belongs to an executor: make another with HostDevice.withQueues");
    }
    List<HostQueue> made = new ArrayList<>();
    for (int i = 0; i < queueCount; i++) {
      made.add(new HostQueue(this::readClock));
    }
    queues = made;
    return List.copyOf(queues);
  }

  /** Interrupts the running commands. */
  @Override
  public void abort() {
    queues.forEach(HostQueue::abort);
  }

  /** The executor's threads run the commands, and have all returned by now. */
  @Override
  public void close() {}

  @Override
  public String toString() {
    return "HostDevice[" + queueCount + " hardware queues]";
  }
}
