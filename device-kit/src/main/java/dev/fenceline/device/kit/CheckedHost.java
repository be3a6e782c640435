package dev.fenceline.device.kit;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stands in for the executor: it starts a device, feeds its queues, and aborts and closes it. */
final class CheckedHost<C> implements Host {
  final Violations violations;
  final Set<Trait> traits;
  final @Nullable ClockDomain clock;

  final @Nullable Custodian<C> custodian;
  private final Device<C> device;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final AtomicBoolean aborted = new AtomicBoolean();

  // Written by the test's thread.
  private volatile List<CheckedQueue<C>> queues = List.of();
  private volatile boolean faultExpected;
  private @Nullable DeviceThreads deviceThreads;

  /** Set by any thread. */
  private volatile boolean lost;

  /** Set by the thread that closed the device. */
  private volatile boolean closed;

  CheckedHost(Device<C> device, Violations violations) {
    this.device = device;
    this.violations = violations;
    boolean isTimed =
        IntStream.range(0, device.queueCount()).allMatch(i -> device.whyUntimed(i).isEmpty());
    this.clock = isTimed ? device.clock().orElse(null) : null;
    this.custodian = device.custodian().orElse(null);
    this.traits = Set.copyOf(device.traits());
  }

  void start() {
    int promised = device.queueCount();
    List<HardwareQueue<C>> hardware = device.start(this);
    DeviceThreads started = new DeviceThreads(this, hardware.size());
    deviceThreads = started;
    queues =
        IntStream.range(0, hardware.size())
            .mapToObj(i -> new CheckedQueue<>(this, i, hardware.get(i), started))
            .toList();
    started.start();
    violations.require(
        promised >= 1 && hardware.size() == promised,
        "started %d hardware queues, and its queueCount() is %d",
        hardware.size(),
        promised);
    violations.throwIfBreached();
  }

  List<CheckedQueue<C>> queues() {
    return queues;
  }

  CheckedQueue<C> queue(int index) {
    return queues.get(index);
  }

  void expectFault() {
    faultExpected = true;
  }

  /**
   * Calls the device's abort on another thread, at most once. Returns whether that has returned.
   */
  BooleanSupplier abort() {
    boolean first = !aborted.getAndSet(true);
    Thread caller =
        newThread("aborter", first ? () -> requireNoThrow("abort()", device::abort) : () -> {});
    caller.start();
    return () -> !caller.isAlive();
  }

  /** Ends the threads, the last of which closes the device. */
  void beginClosing() {
    DeviceThreads ending = deviceThreads;
    deviceThreads = null;
    if (ending != null) {
      ending.endWith(this::closeDevice);
    }
  }

  /** Runs a call into the device. An executor takes an exception from one as a loss. */
  void guard(Runnable call) {
    try {
      call.run();
    } catch (Throwable thrown) {
      lost(thrown);
    }
  }

  boolean isLost() {
    return lost;
  }

  /** After an abort or a loss, the device may leave commands untaken or cut them short. */
  boolean isStopping() {
    return lost || aborted.get();
  }

  boolean isClosed() {
    return closed;
  }

  List<String> liveThreads() {
    return threads.stream().filter(Thread::isAlive).map(Thread::getName).toList();
  }

  @Override
  public Thread newThread(String role, Runnable task) {
    Thread thread = new Thread(() -> guard(task), "kit-" + role);
    thread.setDaemon(true); // A device that fails the kit must not keep the build alive.
    threads.add(thread);
    return thread;
  }

  /** The kit does not spin, since that could hide a missing wake-up. */
  @Override
  public IdlePolicy idlePolicy() {
    return IdlePolicy.park();
  }

  @Override
  public void wake(int hardwareQueue) {
    if (isKnown(hardwareQueue)) {
      queue(hardwareQueue).wakeAndPoll();
    }
  }

  @Override
  public boolean step(int hardwareQueue, BooleanSupplier move) {
    violations.require(traits.contains(Trait.TIMED), "called step, and does not declare TIMED");
    return isKnown(hardwareQueue) && queue(hardwareQueue).step(move);
  }

  @Override
  public void lost(Throwable cause) {
    if (!faultExpected && !aborted.get()) {
      violations.breach(
          "the device threw or reported itself lost, though no command had failed", cause);
    }
    violations.require(cause != null, "reported itself lost with no cause");
    lost = true;
  }

  private void closeDevice() {
    queues.forEach(CheckedQueue::detach);
    requireNoThrow("close()", device::close);
    closed = true;
  }

  private void requireNoThrow(String name, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | Error thrown) {
      violations.breach("the device threw from " + name, thrown);
    }
  }

  /** A call during the device's start is allowed, and has no effect. */
  private boolean isKnown(int hardwareQueue) {
    violations.require(
        hardwareQueue >= 0 && hardwareQueue < device.queueCount(),
        "named hardware queue %d, which it does not have",
        hardwareQueue);
    return hardwareQueue >= 0 && hardwareQueue < queues.size();
  }
}
