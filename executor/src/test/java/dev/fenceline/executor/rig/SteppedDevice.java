package dev.fenceline.executor.rig;

import dev.fenceline.device.Custodian;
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
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A device with no thread: it does nothing until a test steps one of its queues. */
public final class SteppedDevice<C> implements Device<C> {
  public final List<SteppedQueue<C>> queues;

  /** The labels that have run, in order. A device of tasks leaves this empty. */
  public final List<String> ran;

  final Consumer<C> runner;
  private final Set<Trait> traits;

  // A test may set these.
  public volatile ClockDomain clock = ClockDomain.of("stepped", Duration.ofNanos(1), 0);
  public volatile long time;
  public volatile Custodian<C> custodian;
  public volatile Runnable onClockRead = () -> {};
  public volatile Runnable onAbort = () -> {};
  public volatile Runnable onClose = () -> {};

  /** Whether it runs a batch with {@code runAll}, as a host does, or takes it with {@code next}. */
  public volatile boolean runsOnHost;

  /** Whether an offer runs its batch before it returns, as a real host device's does. */
  boolean runsAtOnce;

  // Written by the threads that start and close the device.
  public volatile Host host;
  public volatile int closes;

  private SteppedDevice(Set<Trait> traits, int queueCount, Consumer<C> runner, List<String> ran) {
    this.traits = traits;
    this.runner = runner;
    this.ran = ran;
    this.queues = Stream.generate(() -> new SteppedQueue<>(this)).limit(queueCount).toList();
  }

  /** Its commands are labels, and one that starts with "!" fails. */
  public static SteppedDevice<String> ofLabels(int queueCount, Trait... traits) {
    List<String> ran = new ArrayList<>();
    Consumer<String> runner =
        label -> {
          ran.add(label);
          if (label.startsWith("!")) {
            throw new IllegalStateException(label);
          }
        };
    return new SteppedDevice<>(Set.of(traits), queueCount, runner, ran);
  }

  /** Each hardware queue refuses a batch while it holds {@code room} that are not taken. */
  public static SteppedDevice<Runnable> ofTasks(DeviceKind kind, int queueCount, int room) {
    SteppedDevice<Runnable> device =
        new SteppedDevice<>(kind.traits, queueCount, Runnable::run, List.of());
    device.runsOnHost = true;
    device.queues.forEach(queue -> queue.room = room);
    return device;
  }

  /**
   * A host device whose commands run inside {@code HostRunner.step}, as a keyed executor's tasks
   * do.
   */
  public static SteppedDevice<Runnable> ofHost(int queueCount) {
    Set<Trait> traits =
        Set.of(Trait.IN_ORDER, Trait.CAN_SKIP, Trait.RUNS_INLINE, Trait.TAKES_RUNNABLES);
    SteppedDevice<Runnable> device =
        new SteppedDevice<>(traits, queueCount, Runnable::run, List.of());
    device.runsOnHost = true;
    device.runsAtOnce = true;
    return device;
  }

  public SteppedQueue<C> queue(int index) {
    return queues.get(index);
  }

  @Override
  public int queueCount() {
    return queues.size();
  }

  @Override
  public Set<Trait> traits() {
    return traits;
  }

  @Override
  public Optional<ClockDomain> clock() {
    return Optional.ofNullable(clock);
  }

  @Override
  public long readClock() {
    onClockRead.run();
    return time;
  }

  @Override
  public Optional<Custodian<C>> custodian() {
    return Optional.ofNullable(custodian);
  }

  @Override
  public List<HardwareQueue<C>> start(Host host) {
    this.host = host;
    return List.copyOf(queues);
  }

  @Override
  public void abort() {
    onAbort.run();
  }

  @Override
  public synchronized void close() {
    onClose.run();
    closes = closes + 1;
  }
}
