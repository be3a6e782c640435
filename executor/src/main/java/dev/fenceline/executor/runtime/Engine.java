package dev.fenceline.executor.runtime;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.dispatch.Lane;
import dev.fenceline.executor.dispatch.LaneContext;
import dev.fenceline.executor.dispatch.Worker;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.Ledger;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.queue.Blocking;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.Salvage;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's life cycle. It ends in one of two ways. A close drains the queues and then stops
 * the workers. A doom, which is an abort or a lost device, fails the queues and stops the workers
 * at once. Either way the last worker closes the device, which settles whatever is left.
 */
public final class Engine<C> {
  private final Device<C> device;
  private final Set<Trait> traits;
  private final int hardwareQueues;
  private final Ledger ledger = new Ledger();
  private final Registry<C> registry;
  private final DeviceHost<C> host;
  private final Crew crew;

  /** The first abort or loss. Set by any thread, which then dooms the queues that it can see. */
  private final AtomicReference<@Nullable Fault> doom = new AtomicReference<>();

  /** Set by the last worker if the device's close throws, and taken by {@link #close}. */
  private final AtomicReference<@Nullable Throwable> closeFailure = new AtomicReference<>();

  /** Set by the one thread that aborts the device, which may answer by reporting itself lost. */
  private final AtomicBoolean deviceAborted = new AtomicBoolean();

  private Engine(Device<C> device, Settings settings) {
    this.device = device;
    this.traits = DeviceRules.traitsOf(device);
    this.hardwareQueues = device.queueCount();
    int workers = Math.max(settings.workers(), DeviceRules.fewestWorkers(device));
    this.registry = new Registry<>(device, hardwareQueues, settings);
    this.host = new DeviceHost<>(settings, this::lose);
    this.crew =
        new Crew(
            workers, traits.contains(Trait.SUBMIT_MAY_BLOCK), settings, host, this::closeDevice);
  }

  /** Starts the device but no worker, so that a test can step the workers by hand. */
  public static <C> Engine<C> assemble(Device<C> device, Settings settings) {
    Engine<C> engine = new Engine<>(device, settings);
    engine.connect(settings);
    return engine;
  }

  public void startWorkers() {
    // Beside device threads that fetch their own work, a spinning worker only takes their core.
    crew.start(traits.contains(Trait.SELF_DISPATCH) ? Spin.NONE : host.idlePolicy()::pause);
  }

  public Worker workerFor(int hardwareQueue) {
    return crew.workerFor(hardwareQueue);
  }

  public List<Worker> workers() {
    return crew.all();
  }

  public int hardwareQueues() {
    return hardwareQueues;
  }

  public QueueControl<C> open(QueueSettings settings) {
    requireDevice();
    QueueControl<C> queue = registry.open(settings, host.lanes());
    VarHandle.fullFence(); // Pairs with the one in lose: a racing loss is seen by one of us.
    Fault fault = doom.get();
    if (fault != null) {
      queue.doom(fault);
    }
    return queue;
  }

  public boolean synchronize(Deadline deadline) throws InterruptedException {
    Blocking.enterSynchronize(deadline);
    boolean complete = Barrier.synchronize(registry.list(), deadline);
    Fault fault = doom.get();
    if (fault != null) { // Its queues may have left the registry already.
      throw Failure.ofExecutor(host.name(), fault).collect(host.name());
    }
    return complete;
  }

  public void close() {
    Blocking.requireAllowed("close()", "close the executor from another thread, or use abort()");
    List<QueueControl<C>> queues = registry.close();
    queues.forEach(QueueControl::closeAsync);
    queues.forEach(QueueControl::drain);
    crew.stop();
    Fault fault = doom.get();
    boolean mayBeStuck =
        traits.contains(Trait.SUBMIT_MAY_BLOCK)
            || !queues.stream().allMatch(queue -> queue.state.isFinished());
    if (fault == null || !mayBeStuck) {
      crew.join();
    }
    ledger.throwUncollected(
        fault != null && fault.isLoss() ? Failure.ofExecutor(host.name(), fault) : null);
    Throwable thrown = closeFailure.getAndSet(null);
    if (thrown != null) {
      throw new IllegalStateException("all work has ended, but the device failed to close", thrown);
    }
  }

  /** Two aborts take turns, so that each command is returned once. */
  public synchronized List<C> abort() {
    List<QueueControl<C>> queues = registry.close();
    List<Salvage<C>> salvages = queues.stream().map(queue -> new Salvage<>(queue.state)).toList();
    doom.compareAndSet(null, Fault.ofAbort());
    spread(queues);
    List<C> commands = new ArrayList<>();
    salvages.forEach(salvage -> salvage.collectInto(commands));
    return commands;
  }

  public boolean isHealthy() {
    return doom.get() == null && !registry.isClosed();
  }

  /** Whoever is given the cause has collected it. */
  public @Nullable Throwable lossCause() {
    Fault fault = doom.get();
    if (fault == null || !fault.isLoss()) {
      return null;
    }
    fault.collect();
    return fault.cause();
  }

  @Override
  public String toString() {
    return host.name() + " on " + device;
  }

  private void connect(Settings settings) {
    List<HardwareQueue<C>> hardware = device.start(host);
    if (hardware.size() != hardwareQueues) {
      device.close();
      throw new IllegalArgumentException(
          "the device started %d hardware queues: its queueCount() promised %d"
              .formatted(hardware.size(), hardwareQueues));
    }
    BooleanSupplier signalsWanted =
        traits.contains(Trait.DEVICE_WAITS) ? registry::hadExclusive : () -> false;
    List<Counter> flushed = Stream.generate(() -> new Counter(0)).limit(hardwareQueues).toList();
    LaneContext context =
        new LaneContext(traits, settings.clock(), ledger, signalsWanted, flushed, this::lose);
    host.connect(
        IntStream.range(0, hardwareQueues)
            .mapToObj(
                i -> new Lane<>(i, hardware.get(i), crew.workerFor(i), crew.pollerFor(i), context))
            .toList());
  }

  private void requireDevice() {
    Throwable cause = lossCause();
    if (cause != null) {
      throw new IllegalStateException("the device is lost: make a new executor", cause);
    }
  }

  private void lose(Throwable cause) {
    host.lanes().forEach(Lane::settleWhatThisPollFound);
    boolean first = doom.compareAndSet(null, Fault.ofLoss(cause));
    VarHandle.fullFence();
    spread(registry.list()); // Also if another thread was first: it may not have finished.
    if (first) {
      Log.error(host.name() + " lost its device", cause);
    }
  }

  private void spread(List<QueueControl<C>> queues) {
    Fault fault = requireNonNull(doom.get());
    ledger.seal();
    queues.forEach(queue -> queue.doom(fault));
    try {
      if (!deviceAborted.getAndSet(true)) {
        device.abort();
      }
    } catch (RuntimeException | Error e) {
      Log.error(host.name() + " could not abort its device", e);
    }
    crew.stop();
  }

  private void closeDevice() {
    try {
      device.close();
    } catch (RuntimeException | Error e) {
      closeFailure.set(e); // Its commands may still be running, so they stay unsettled.
      Log.error(host.name() + " could not close its device", e);
      return;
    }
    host.lanes().forEach(Lane::onDeviceClosed);
    registry.list().forEach(queue -> queue.feed.alert());
  }
}
