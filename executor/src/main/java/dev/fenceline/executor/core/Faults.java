package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.FailureCount;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Handles;
import dev.fenceline.queues.Text;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Applies a queue's error policy. Any thread may call it, unless stated. */
final class Faults {
  private static final VarHandle FAILURE_COUNT =
      Handles.of(MethodHandles.lookup(), "failureCount", FailureCount.class);

  private final QueueState<?> queue;
  private final BiConsumer<QueueState<?>, Failure> file;

  /** Replaced by whichever thread finds it closed. Null unless the policy counts failures. */
  private volatile @Nullable FailureCount failureCount;

  /** The token's holder's own. */
  private @Nullable Failure adopted;

  Faults(QueueState<?> queue, BiConsumer<QueueState<?>, Failure> file) {
    this.queue = queue;
    this.file = file;
    failureCount = queue.settings.policy().countsFailures() ? new FailureCount() : null;
  }

  /** Call this before the slot that failed is settled. */
  Failure report(Epoch epoch, long position, FaultKind kind, Throwable cause) {
    Failure failure =
        Failure.at(queue.name, position, Fault.of(kind, cause, queue.sites.at(position)));
    if (queue.settings.is(Mode.CHILD)) { // It is reported in its parent.
      epoch.fail(failure);
      file.accept(queue, failure);
    } else {
      apply(epoch, failure, /* merges= */ queue.settings.is(Mode.TIMED));
    }
    return failure;
  }

  /** The same for one part of a {@link CompoundStep}, of which many may fail. */
  void reportPart(Epoch epoch, long position, String part, Throwable cause) {
    Fault fault = Fault.ofAPart(part, cause, queue.sites.at(position));
    apply(epoch, Failure.at(queue.name, position, fault), /* merges= */ true);
  }

  private void apply(Epoch epoch, Failure failure, boolean merges) {
    queue.meter.countFailure();
    queue.meter.onFault(failure);
    if (queue.settings.policy().countsFailures()) {
      while (!requireNonNull(openFailureCount()).tryAdd(failure, own -> file.accept(queue, own))) {}
      failure.fault().collect(); // The count has a copy, which stands for it.
    } else if (tryHandler(failure)) {
      failure.fault().collect();
    } else {
      epoch.fail(failure);
      file.accept(queue, failure);
      if (merges) {
        epoch.failureMerger().add(failure);
      }
    }
    queue.meter.tellListener(failure); // Last, so that it finds the queue failed.
  }

  /** Leaves a failure for {@code close} to report unless it is collected, and calls any rescue. */
  void file(Failure failure) {
    queue.meter.onFault(failure);
    file.accept(queue, failure);
  }

  /**
   * The token's holder only, once a wait's outcome is known: files its failure, which may have
   * begun outside this executor.
   */
  @SuppressWarnings("ReferenceEquality")
  void adopt(Epoch epoch, long waitPosition) {
    Failure failure = epoch.failure();
    if (failure != null
        && failure != adopted
        && failure.position() == waitPosition
        && failure.inherited()
        && !failure.fault().isDeliberate()) {
      adopted = failure;
      file(failure);
    }
  }

  /** The count for a new event, or null if the policy keeps none. */
  @Nullable FailureCount openFailureCount() {
    FailureCount seen = failureCount;
    if (seen == null || !seen.isClosed()) {
      return seen;
    }
    FAILURE_COUNT.compareAndSet(this, seen, seen.successor(queue.progress.settled.get()));
    return failureCount;
  }

  /** A handler that throws has not handled it, so the queue then stops after all. */
  private boolean tryHandler(Failure failure) {
    BiConsumer<Failure, String> handler = queue.settings.policy().handler();
    if (handler == null) {
      return false;
    }
    try {
      Role.runAsService(() -> handler.accept(failure, queue.name));
      return true;
    } catch (Throwable thrown) {
      Log.warn("the error handler of queue %s threw".formatted(Text.quote(queue.name)), thrown);
      return false;
    }
  }
}
