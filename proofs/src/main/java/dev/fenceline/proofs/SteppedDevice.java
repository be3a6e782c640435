package dev.fenceline.proofs;

import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A device with no thread: it does nothing until a test steps one of its queues. */
public final class SteppedDevice implements Device<Runnable> {
  public static final ClockDomain CLOCK = ClockDomain.simulated("stepped", Duration.ofNanos(1));

  /** What its clock always shows. */
  public static final long READING = 7;

  private final DeviceKind kind;
  private final int queueCount;
  private final int depth;

  /** Written once, by the thread that starts the device. */
  private List<SteppedQueue> queues = List.of();

  /** Each hardware queue refuses a batch while it holds {@code depth} that are not taken. */
  public SteppedDevice(DeviceKind kind, int queueCount, int depth) {
    this.kind = kind;
    this.queueCount = queueCount;
    this.depth = depth;
  }

  public SteppedQueue queue(int index) {
    return queues.get(index);
  }

  @Override
  public int queueCount() {
    return queueCount;
  }

  @Override
  public Set<Trait> traits() {
    return kind.traits;
  }

  @Override
  public Optional<ClockDomain> clock() {
    return Optional.of(CLOCK);
  }

  @Override
  public long readClock() {
    return READING;
  }

  @Override
  public List<HardwareQueue<Runnable>> start(Host host) {
    queues = new ArrayList<>(queueCount);
    for (int index = 0; index < queueCount; index++) {
      queues.add(new SteppedQueue(depth, host, queues));
    }
    return List.copyOf(queues);
  }

  @Override
  public void abort() {}

  @Override
  public void close() {}
}
