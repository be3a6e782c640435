package dev.fenceline.executor.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import dev.fenceline.executor.core.Dispatcher;
import dev.fenceline.executor.core.UnstartedCommands;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.queues.MemoryReserve;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An abort or a lost device: it fails the queues and stops the threads at once. */
final class Termination<C> {
  private static final long RETRY_NANOS = 100_000_000;
  private final Device<C> device;
  private final DeviceHost<C> host;
  private final Registry<C> registry;
  private final UnreportedFailures unreported;
  private final Runnable stopThreads;
  private final @Nullable Consumer<Failure> failureListener;

  /**
   * The first abort or loss. Set by any thread, which then terminates the queues that it can see.
   */
  private final AtomicReference<@Nullable Fault> first = new AtomicReference<>();

  /** Set by the one thread that aborts the device, which may answer by reporting itself lost. */
  private final AtomicBoolean deviceAborted = new AtomicBoolean();

  /** Set by the first thread that gets as far as logging the loss. */
  private final AtomicBoolean lossLogged = new AtomicBoolean();

  /** Set by a thread that failed to lose the device, before it stops the workers, which read it. */
  private volatile @Nullable Throwable unfinishedLoss;

  /** What an abort has got back and not yet returned. Null before the first. Guarded by this. */
  private @Nullable List<C> unstarted;

  Termination(
      Device<C> device,
      DeviceHost<C> host,
      Registry<C> registry,
      UnreportedFailures unreported,
      Runnable stopThreads,
      @Nullable Consumer<Failure> failureListener) {
    this.failureListener = failureListener;
    this.device = device;
    this.host = host;
    this.registry = registry;
    this.unreported = unreported;
    this.stopThreads = stopThreads;
  }

  @Nullable Fault fault() {
    return first.get();
  }

  boolean isAbort() {
    Fault fault = first.get();
    return fault != null && !fault.isLoss();
  }

  @Nullable Failure loss() {
    Fault fault = first.get();
    return fault != null && fault.isLoss() ? Failure.of(host.name(), fault) : null;
  }

  /**
   * Any thread. Never blocks or throws. Returns false if this thread ran out of memory or stack,
   * and a worker must call {@link #finishLoss}.
   */
  boolean tryLose(Throwable cause) {
    try {
      MemoryReserve.FOR_A_LOSS.releaseFor(cause);
      lose(cause);
      return true;
    } catch (Throwable exhausted) {
      unfinishedLoss = cause;
      return false;
    }
  }

  /** For a worker that is ending: tries until there is memory enough to fail every queue. */
  void finishLoss() {
    for (Throwable cause = unfinishedLoss; cause != null && !tryLose(cause); ) {
      Thread.interrupted();
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  boolean isLossUnfinished() {
    return unfinishedLoss != null;
  }

  private void lose(Throwable cause) {
    host.dispatchers().forEach(Dispatcher::beforeLoss);
    first.compareAndSet(null, Fault.of(FaultKind.LOST, cause));
    terminateAll(); // Also if another thread was first: it may not have finished.
    Fault fault = requireNonNull(first.get());
    if (fault.isLoss() && !lossLogged.getAndSet(true)) {
      Log.error(host.name() + " lost its device", fault.cause());
      if (failureListener != null) {
        failureListener.accept(Failure.of(host.name(), fault));
      }
    }
  }

  /** Two aborts take turns, so that the second returns only once the first has done its work. */
  synchronized void abort(String reason) {
    if (unstarted == null) {
      List<C> commands = new ArrayList<>();
      unstarted = commands;
      List<UnstartedCommands<C>> collectors =
          registry.close().stream().map(queue -> new UnstartedCommands<>(queue.state)).toList();
      List<AttachedWork<C>> attached = registry.attachments.list();
      first.compareAndSet(null, Fault.ofAbort(reason));
      terminateAll();
      collectors.forEach(collector -> collector.collectInto(commands));
      attached.forEach(work -> commands.addAll(work.takeUnstarted()));
    }
  }

  /** After an abort: the commands that will never run, for the first caller only. */
  synchronized List<C> takeUnstarted() {
    List<C> commands = requireNonNull(unstarted);
    unstarted = new ArrayList<>();
    return commands;
  }

  private void terminateAll() {
    VarHandle.fullFence(); // Pairs with the one after Engine has opened a queue.
    Fault fault = requireNonNull(first.get());
    unreported.seal();
    registry.listWithChildren().forEach(queue -> queue.terminate(fault));
    registry.attachments.list().forEach(work -> work.terminate(fault));
    try {
      if (!deviceAborted.getAndSet(true)) {
        device.abort();
      }
    } catch (RuntimeException | Error e) {
      Log.error(host.name() + " could not abort its device", e);
    }
    stopThreads.run();
    unreported.logAll();
  }
}
