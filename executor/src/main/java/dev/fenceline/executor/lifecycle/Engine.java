package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.executor.core.ChildQueue;
import dev.fenceline.executor.core.DelayedActions;
import dev.fenceline.executor.core.DispatchContext;
import dev.fenceline.executor.core.Dispatcher;
import dev.fenceline.executor.core.DriverFeeder;
import dev.fenceline.executor.core.FastForward;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueSettings;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.Worker;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.failure.Policy;
import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.executor.monitor.Drain;
import dev.fenceline.executor.monitor.Dump;
import dev.fenceline.executor.monitor.Lease;
import dev.fenceline.executor.trace.Origin;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.Parker;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's life cycle. It ends in one of two ways. A close drains the queues and then stops
 * the workers. A {@link Termination} does both at once. Either way the last worker closes the
 * device, which settles whatever is left.
 */
public final class Engine<C> {
  private static final long HELPERS_END_NANOS = 1_000_000_000;

  private final Device<C> device;
  private final Set<Trait> traits;
  private final int hardwareQueues;
  private final @Nullable ClockDomain clock;
  private final ExceptionFactory<?> exceptions;
  private final FutureCompleter futures;
  private final UnreportedFailures unreported;
  private final Registry<C> registry;
  private final DeviceHost<C> host;
  private final WorkerPool workerPool;
  private final DelayedActions delayed;
  private final Monitors monitors;
  private final FastForward<C> time;
  private final PendingCleanups cleanups;
  private final Closing<C> closing;

  private final Termination<C> termination;
  private final Settings settings;
  private final Drain.GracePeriod closeGrace;

  /** Set by the last worker if the device's close throws, and taken by {@link #close}. */
  private final AtomicReference<@Nullable Throwable> closeFailure = new AtomicReference<>();

  private Engine(Device<C> device, Settings settings, MonitorSettings monitorSettings) {
    this.device = device;
    this.settings = settings;
    this.traits = DeviceRules.traitsOf(device);
    this.hardwareQueues = device.queueCount();
    int workers = Math.max(settings.workers(), DeviceRules.fewestWorkers(device));
    this.clock = device.clock().orElse(null);
    this.futures =
        FutureCompleter.forExecutor(
            monitorSettings.completionExecutor(), monitorSettings.taskDecorator());
    this.host = new DeviceHost<>(settings, futures, this::lose);
    Origin traced =
        monitorSettings.trace() == null
            ? null
            : new Origin(
                monitorSettings.trace(),
                host.name() + " on " + device,
                clock,
                traits.contains(Trait.IN_ORDER));
    this.exceptions = monitorSettings.exceptions();
    this.registry =
        new Registry<>(
            device,
            settings,
            exceptions,
            futures,
            traced,
            this::file,
            monitorSettings.failureListener());
    this.workerPool =
        new WorkerPool(
            workers,
            traits.contains(Trait.RUNS_INLINE) ? hardwareQueues : 0,
            traits.contains(Trait.SUBMIT_MAY_BLOCK),
            settings,
            host,
            new Ending());
    this.unreported =
        new UnreportedFailures(
            settings.clock(),
            workerPool.timekeeper().addTimer(this::logOverdue),
            futures.relay,
            exceptions);
    this.delayed = new DelayedActions(workerPool.timekeeper(), settings.clock());
    this.monitors =
        new Monitors(
            monitorSettings,
            settings,
            traits.contains(Trait.IN_ORDER),
            registry::list,
            registry::listMonitored,
            this::onUnrescued);
    this.termination =
        new Termination<>(
            device,
            host,
            registry,
            unreported,
            this::stopThreads,
            monitorSettings.failureListener());
    this.closeGrace = new Drain.GracePeriod(monitorSettings.closeGraceNanos(), settings.clock());
    this.time = new FastForward<>(host::dispatchers, settings.parker());
    this.cleanups = new PendingCleanups(closeGrace.nanos());
    this.closing = new Closing<>(registry, monitors, termination, time, closeGrace);
  }

  /** Starts the device but no worker, so that a test can step the workers by hand. */
  public static <C> Engine<C> assemble(
      Device<C> device, Settings settings, MonitorSettings monitorSettings) {
    MemoryReserve.refill();
    Engine<C> engine = new Engine<>(device, settings, monitorSettings);
    engine.connect();
    return engine;
  }

  public void startWorkers() {
    workerPool.start();
    host.setBorrowed(workerPool.borrowed);
    try {
      monitors.start(host);
    } catch (RuntimeException | Error e) {
      abort();
      throw e;
    }
  }

  public Monitors monitors() {
    return monitors;
  }

  public FutureCompleter futures() {
    return futures;
  }

  public PendingCleanups cleanups() {
    return cleanups;
  }

  public Worker workerFor(int hardwareQueue) {
    return workerPool.workerFor(hardwareQueue);
  }

  /** The workers and the pollers, without the threads of a host device. */
  public List<Worker> workers() {
    return workerPool.workersAndPollers();
  }

  public Dispatcher<C> dispatcher(int hardwareQueue) {
    return host.dispatchers().get(hardwareQueue);
  }

  public int hardwareQueues() {
    return hardwareQueues;
  }

  public ClockDomain requireClock(QueueState<?> queue) {
    IntStream places =
        queue.placement.isMoving()
            ? IntStream.range(0, hardwareQueues)
            : IntStream.of(queue.placement.hardwareQueue());
    Optional<String> why =
        places.mapToObj(device::whyUntimed).flatMap(Optional::stream).findFirst();
    if (why.isPresent()) {
      throw new UnsupportedOperationException(queue + " has no timed events, since " + why.get());
    }
    if (clock == null) {
      throw new UnsupportedOperationException(
          device + " has no clock, so no timed events: time its work on the host");
    }
    return clock;
  }

  public Sums sums() {
    return registry.sums();
  }

  public List<QueueControl<C>> queues() {
    return registry.list();
  }

  public QueueControl<C> open(QueueSettings settings) {
    MemoryReserve.refill();
    requireDevice();
    QueueSettings own = traits.contains(Trait.TIMED) ? settings.with(Mode.TIMED) : settings;
    if (futures.decorator != null && traits.contains(Trait.TAKES_RUNNABLES)) {
      own = own.with(Mode.DECORATES_COMMANDS);
    }
    return terminateIfEnded(
        registry.open(
            monitors.isRescueThread() ? own.with(Mode.RESCUE) : own, host.dispatchers(), time));
  }

  /**
   * Opens a child with its parent's priority and window. Returns null if another queue has that
   * hardware queue exclusively.
   *
   * @param hardwareQueue an index, or {@link QueueSettings#MOVING}
   */
  public @Nullable ChildQueue<C> tryOpenChild(
      QueueState<C> parent, String name, int hardwareQueue) {
    Set<Mode> modes = EnumSet.of(Mode.HIGH_PRIORITY, Mode.TIMED);
    modes.retainAll(parent.settings.modes());
    modes.add(Mode.CHILD);
    QueueSettings own =
        new QueueSettings(
            name,
            hardwareQueue,
            ChildQueue.CAPACITY,
            parent.settings.maxInFlight(),
            Policy.FAIL_FAST,
            0,
            modes);
    Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    QueueControl<C> opened =
        registry.tryOpenChild(
            own, parent, (child, failure) -> failures.add(failure), host.dispatchers(), time);
    return opened == null ? null : new ChildQueue<>(terminateIfEnded(opened), failures);
  }

  public boolean hasHostThreads() {
    return traits.contains(Trait.RUNS_INLINE);
  }

  private QueueControl<C> terminateIfEnded(QueueControl<C> queue) {
    VarHandle.fullFence(); // Pairs with the one in Termination: a racing loss is seen by one of us.
    Fault fault = termination.fault();
    if (fault != null) {
      queue.terminate(fault);
    }
    return queue;
  }

  /** Refuses work that needs any free thread, unless the device has such threads. */
  public void requireHostThreads(String work) {
    if (!hasHostThreads()) {
      throw new UnsupportedOperationException(
          ("%s cannot run on any hardware queue, since %s takes work ahead, and what one of its hardware"
                  + " queues has taken cannot move to another: use a host device, or one hardware queue")
              .formatted(work, device));
    }
  }

  /** For work that runs tasks on the device's threads itself. */
  public HostContext<C> hostContext(String work) {
    requireHostThreads(work);
    if (!traits.contains(Trait.TAKES_RUNNABLES)) {
      throw new UnsupportedOperationException(
          "%s runs any Runnable, and %s does not declare TAKES_RUNNABLES: use a host device"
              .formatted(work, device));
    }
    MemoryReserve.refill();
    requireDevice();
    return new HostContext<>(
        host.name(),
        registry.sharedJobs(host.dispatchers()),
        delayed,
        registry.anyPlacement,
        futures,
        settings,
        exceptions,
        host);
  }

  /** The work keeps its entry, and then calls {@link #attach}. */
  public Attachments<C>.Entry newAttachment(AttachedWork<C> work) {
    return registry.attachments.newEntry(work);
  }

  public void attach(Attachments<C>.Entry entry, AttachedWork<C> work) {
    registry.attach(entry, work, host.dispatchers());
    VarHandle.fullFence(); // As for a queue.
    Fault fault = termination.fault();
    if (fault != null) {
      work.terminate(fault);
    }
  }

  /**
   * Leaves a failure of attached work for a close to report, unless it is collected. One that began
   * there also calls any rescue.
   */
  public void file(AttachedWork<C> work, String name, Failure failure) {
    unreported.file(work, name, failure);
    if (termination.fault() == null && !failure.inherited()) {
      monitors.raise(null, failure);
    }
  }

  /** Whether a fault is this executor's own abort. */
  public boolean isAbortedBy(Fault fault) {
    return termination.isAbort() && termination.fault() == fault;
  }

  /** Closes one piece of attached work. */
  public void close(AttachedWork<C> work) {
    Closing.requireMayWaitForAttached(List.of(work), "close()", "use closeAsync()");
    closing.drain(List.of(), List.of(work), Deadline.NEVER);
    unreported.throwUncollected(work, host.name(), termination.loss());
  }

  public boolean synchronize(Deadline deadline) throws InterruptedException {
    BlockingRules.enterSynchronize(deadline);
    boolean complete =
        Barrier.synchronize(registry.list(), registry.attachments.list(), deadline, exceptions);
    Fault fault = termination.fault();
    if (fault != null) { // Its queues may have left the registry already.
      throw Failure.of(host.name(), fault).collect(host.name(), exceptions);
    }
    return complete;
  }

  /** Closes one queue. */
  public void close(QueueControl<C> queue) {
    Closing.requireMayWaitFor(List.of(queue), "close()", "use closeAsync()");
    QueuePoint end = queue.closeAsync();
    closing.drain(List.of(queue), List.of(), Deadline.NEVER);
    unreported.throwUncollected(queue.state.identity, queue.state.name, end.failure());
  }

  /** Returns false if the deadline passed first. */
  public boolean close(Deadline deadline) {
    requireMayWaitForAll("close()", "close the executor from another thread, or use abort()");
    boolean inTime = closing.drainOrAbort(deadline);
    futures.awaitContinuations(deadline); // Meanwhile the device is open, and failures are logged.
    stopThreads();
    joinThreads(deadline);
    inTime &= futures.awaitContinuations(deadline); // Closing the device may have settled more.
    joinHelpers(deadline);
    unreported.seal();
    unreported.throwUncollected(termination.loss());
    Throwable thrown = closeFailure.getAndSet(null);
    if (thrown != null) {
      throw new IllegalStateException("all work has ended, but the device failed to close", thrown);
    }
    return inTime;
  }

  /** Returns false if the deadline passed first. */
  public boolean drain(Deadline deadline) {
    requireMayWaitForAll("drain()", "drain the executor from another thread, or use abort()");
    if (futures.isInAContinuation()) {
      throw new IllegalStateException(
          "drain() would wait for the very continuation that is calling: attach that with an Async method");
    }
    boolean isQuiet =
        new WaitForQuiet<>(registry, closing, termination, futures, cleanups, closeGrace, deadline)
            .run();
    return close(deadline) && isQuiet;
  }

  public List<C> abort() {
    termination.abort("abort() was called");
    return termination.takeUnstarted();
  }

  public Lease openLease(String name, long periodNanos) {
    Lease lease = monitors.openLease(name, periodNanos);
    if (!isHealthy() && !(registry.isDraining() && futures.isCalledFromInside())) {
      lease.close();
      throw new IllegalStateException(
          "the executor takes no more work, and no checkpoint: make a new one");
    }
    return lease;
  }

  public String dump() {
    Fault fault = termination.fault();
    String state = fault == null ? "" : (fault.isLoss() ? ", lost" : ", aborted");
    List<String> others = new ArrayList<>();
    registry.attachments.list().forEach(work -> others.addAll(work.describe()));
    others.addAll(cleanups.describe());
    return Dump.of(
        this + state,
        registry.list(),
        others,
        registry.listMonitored(),
        traits.contains(Trait.IN_ORDER));
  }

  public boolean isHealthy() {
    return termination.fault() == null && !termination.isLossUnfinished() && registry.takesWork();
  }

  /** Whoever is given the cause has collected it. */
  public @Nullable Throwable lossCause() {
    Fault fault = termination.fault();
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

  private void connect() {
    List<HardwareQueue<C>> hardware = device.start(host);
    if (hardware.size() != hardwareQueues) {
      device.close();
      throw new IllegalArgumentException(
          "the device started %d hardware queues: its queueCount() promised %d"
              .formatted(hardware.size(), hardwareQueues));
    }
    DispatchContext context =
        new DispatchContext(
            traits, settings.clock(), device, monitors.watchdog != null, host, delayed);
    host.connect(
        traits.contains(Trait.RUNS_INLINE)
            ? newHostRunners(hardware, context, settings.parker())
            : newDriverFeeders(hardware, context));
  }

  private List<Dispatcher<C>> newHostRunners(
      List<HardwareQueue<C>> hardware, DispatchContext context, Parker parker) {
    List<Dispatcher<C>> runners = new ArrayList<>();
    for (int i = 0; i < hardwareQueues; i++) {
      Worker own = workerPool.deviceThreadFor(i);
      HostRunner<C> runner = new HostRunner<>(hardware.get(i), own, workerFor(i), context, parker);
      runners.add(runner);
      if (traits.contains(Trait.BRINGS_THREADS)) {
        workerPool.borrowThreadFor(runner, futures);
      }
    }
    if (traits.contains(Trait.BRINGS_THREADS)) {
      workerPool.standInAfter(closeGrace.nanos(), closeGrace.clock());
    }
    return runners;
  }

  private List<Dispatcher<C>> newDriverFeeders(
      List<HardwareQueue<C>> hardware, DispatchContext context) {
    DriverFeeder.Signals signals =
        new DriverFeeder.Signals(
            traits.contains(Trait.DEVICE_WAITS) ? registry::hadExclusive : () -> false,
            Stream.generate(() -> new Counter(0)).limit(hardwareQueues).toList());
    List<Dispatcher<C>> feeders = new ArrayList<>();
    for (int i = 0; i < hardwareQueues; i++) {
      Worker poller = workerPool.pollerFor(i);
      feeders.add(new DriverFeeder<>(i, hardware.get(i), workerFor(i), poller, context, signals));
    }
    return feeders;
  }

  private void file(QueueState<?> queue, Failure failure) {
    unreported.file(queue.identity, queue.name, failure);
    if (termination.fault() == null) {
      monitors.raise(queue, failure);
    }
  }

  private long logOverdue() {
    return unreported.logOverdue();
  }

  private void onUnrescued(Throwable last) {
    Log.error(host.name() + " gave up its rescue, and its device may not be safe", last);
    unreported.file(
        this, host.name(), Failure.of(host.name(), Fault.of(FaultKind.UNRESCUED, last)));
  }

  private void requireMayWaitForAll(String call, String remedy) {
    Closing.requireMayWaitFor(registry.list(), call, remedy);
    Closing.requireMayWaitForAttached(registry.attachments.list(), call, remedy);
  }

  private void requireDevice() {
    Failure loss = termination.loss();
    if (loss == null) {
      return;
    }
    if (!monitors.isRescueThread()) { // What the hook learns is still owed to the producers.
      loss.fault().collect();
    }
    throw new IllegalStateException(
        "the device is lost: make a new executor", loss.fault().cause());
  }

  private void lose(Throwable cause) {
    if (!termination.tryLose(cause)) {
      workerPool.stop(); // A worker finishes the loss as it ends.
    }
  }

  /** Any thread. */
  public void stopThreads() {
    workerPool.stop();
    monitors.stop(termination.loss());
    futures.relay.shutDown();
  }

  /** It waits for no thread that a stuck command or hook may be holding. */
  private void joinThreads(Deadline deadline) {
    boolean mayBeStuck = traits.contains(Trait.SUBMIT_MAY_BLOCK) || !allQueuesAreFinished();
    if (termination.fault() == null || !mayBeStuck) {
      workerPool.join(deadline);
    }
    if (!termination.isAbort()) {
      monitors.join(deadline);
    }
  }

  /** The limit is for a helper that is stuck in a user's executor, log handler or toString. */
  private void joinHelpers(Deadline deadline) {
    if (futures.isIdle() && allQueuesAreFinished()) {
      futures.relay.join(deadline.atMost(HELPERS_END_NANOS));
    }
  }

  private boolean allQueuesAreFinished() {
    for (QueueControl<C> queue : registry.list()) {
      if (!queue.state.isFinished()) {
        return false;
      }
    }
    return !registry.hasAttachedPending();
  }

  private final class Ending implements WorkerPool.Ending {
    @Override
    public void beforeLeaving() {
      termination.finishLoss();
    }

    /** See {@code UnfilledSlot}. Only an abort or a loss leaves a queue listed by now. */
    @Override
    public void afterTheTimers() {
      for (QueueControl<C> queue : registry.list()) {
        if (queue.state.sharedRing != null) {
          queue.state.endPoint();
          queue.alert();
        }
      }
    }

    @Override
    public void closeDevice() {
      try {
        device.close();
      } catch (RuntimeException | Error e) {
        closeFailure.set(e); // Its commands may still be running, so they stay unsettled.
        Log.error(host.name() + " could not close its device", e);
        return;
      }
      for (Dispatcher<C> dispatcher : host.dispatchers()) {
        dispatcher.onDeviceClosed();
      }
      for (QueueControl<C> queue : registry.listWithChildren()) {
        queue.alert();
      }
    }
  }
}
