package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.CommandFutures;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Deadline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that add to a queue. If one throws an exception, it has added nothing, unless a
 * subclass says so. After an {@link OutOfMemoryError}, {@link Entry#isAccepted} tells.
 */
public abstract class Producer<C> {
  final QueueState<C> queue;

  Producer(QueueState<C> queue) {
    this.queue = queue;
  }

  public static <C> Producer<C> of(QueueControl<C> control) {
    QueueState<C> queue = control.state;
    Producer<C> producer =
        queue.sharedRing == null
            ? new SoleProducer<>(control)
            : new SharedProducer<>(control, queue.sharedRing);
    if (queue.custodian != null) {
      producer = new CustodialProducer<>(producer, queue.custodian);
    }
    if (queue.meter.watchesEnqueues()) {
      producer = new MeteredProducer<>(producer);
    }
    if (queue.settings.is(Mode.DECORATES_COMMANDS)) {
      producer = new DecoratingProducer<>(producer);
    }
    return queue.settings.is(Mode.SYNCHRONOUS) || queue.settings.is(Mode.RECORDS_SITES)
        ? new DebugProducer<>(producer, control)
        : producer;
  }

  /** Returns false if the queue is full. */
  public boolean tryEnqueue(C command) {
    return offer(Entry.ofCommand(command)) != null;
  }

  public void enqueue(C command) {
    add(Entry.ofCommand(command));
  }

  public void enqueueAll(Collection<? extends C> commands) {
    List<C> copy = copyOf(commands);
    if (!copy.isEmpty()) {
      add(Entry.ofCommands(copy));
    }
  }

  /** Returns false if they do not all fit. */
  public final boolean tryEnqueueAll(Collection<? extends C> commands) {
    List<C> copy = copyOf(commands);
    return copy.isEmpty() || offer(Entry.ofCommands(copy)) != null;
  }

  /**
   * Adds a command that has a future. Returns null if it may not block, and the queue is full or
   * too many of its futures are waiting for a helper.
   *
   * @param value gives the future's value, once the command has run
   * @param failureType that of a failed queue's refusal, which goes to the future
   */
  public final <T extends @Nullable Object> @Nullable CompletableFuture<T> submit(
      C command, Supplier<T> value, boolean mayBlock, Class<?> failureType) {
    CommandFutures futures = queue.commandFutures();
    Submission<T> submission = new Submission<>(queue, value);
    Entry<C> entry = Entry.ofSubmission(requireNonNull(command, "command is null"), submission);
    Receipt receipt;
    try {
      if (futures.isBehind(queue.capacity) && !holdBack(mayBlock)) {
        return null;
      }
      receipt = mayBlock ? addOrCancel(entry) : tryAdd(entry);
    } catch (RuntimeException refusal) {
      if (!failureType.isInstance(refusal)) {
        throw refusal;
      }
      submission.onRefused(refusal, entry.refusedFor);
      return submission.future;
    }
    if (receipt == null) {
      return null;
    }
    try {
      futures.watch(submission);
    } catch (OutOfMemoryError noHeapOrThread) {
      submission.withdraw();
      throw noHeapOrThread;
    }
    afterAdding(receipt);
    return submission.future;
  }

  /** Returns null at once if the queue is full. */
  public final @Nullable Receipt offer(Entry<C> entry) {
    Receipt receipt;
    try {
      receipt = tryAdd(entry);
    } catch (RuntimeException | Error thrown) {
      entry.onThrown(thrown);
      throw thrown;
    }
    if (receipt != null) {
      afterAdding(receipt);
    } else if (entry.directive != null) {
      entry.directive.onNoRoom();
    }
    return receipt;
  }

  /** Returns false if the queue is still full at the deadline. */
  public final boolean enqueue(C command, Deadline deadline) throws InterruptedException {
    return tryEnqueue(command)
        || (!deadline.isImmediate() && addBy(Entry.ofCommand(command), deadline) != null);
  }

  /** Returns null if the queue is still full at the deadline. */
  public final @Nullable Receipt addBy(Entry<C> entry, Deadline deadline)
      throws InterruptedException {
    Receipt receipt = add(entry, deadline);
    if (receipt != null) {
      afterAdding(receipt);
    }
    return receipt;
  }

  /** Blocks while the queue is full. */
  public final Receipt add(Entry<C> entry) {
    Receipt receipt;
    try {
      receipt = addOrCancel(entry);
    } catch (RuntimeException | Error thrown) {
      entry.onThrown(thrown);
      throw thrown;
    }
    afterAdding(receipt);
    return receipt;
  }

  public abstract void handOver();

  /**
   * Adds a command if that needs no entry, and leaves the room that a blocked producer is owed. If
   * it returns false or throws, it has added nothing.
   */
  boolean tryAddWithoutEntry(C command) {
    return false;
  }

  /** Returns null if the queue is full. */
  abstract @Nullable Receipt tryAdd(Entry<C> entry);

  /** Returns null if the queue is still full at the deadline. */
  abstract @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException;

  void afterAdding(Receipt receipt) {}

  final void requireOpen() {
    queue.requireNotDraining();
    if (!queue.closing.isOpen()) {
      throw requireNonNull(queue.refusalIfClosed());
    }
  }

  /** Makes what a call throws because the queue has failed, and tells its entry why. */
  final RuntimeException refusalFor(Failure failure, @Nullable Entry<C> entry) {
    if (entry != null) {
      entry.refusedFor = failure;
    }
    return failure.collect(queue.name, queue.exceptions);
  }

  private List<C> copyOf(Collection<? extends C> commands) {
    List<C> copy = new ArrayList<>(commands);
    copy.forEach(command -> requireNonNull(command, "commands contains null"));
    if (copy.size() > queue.capacity) {
      throw new IllegalArgumentException(
          "%s holds %d commands, and cannot take %d at once: split them, or raise its capacity"
              .formatted(queue, queue.capacity, copy.size()));
    }
    return copy;
  }

  private Receipt addOrCancel(Entry<C> entry) {
    try {
      return requireNonNull(add(entry, Deadline.NEVER));
    } catch (InterruptedException e) {
      throw cancelledBy(e);
    }
  }

  /** For a submit while the helpers are behind. Returns false if it should have blocked. */
  private boolean holdBack(boolean mayBlock) {
    if (mayBlock && CommandFutures.mustNotWaitHere()) {
      return true; // The dispatcher pauses the queue if they fall much further behind.
    }
    Line room = queue.roomFutures().lineForRoom(1);
    try {
      return Awaiter.await(room.at(1), mayBlock ? Deadline.NEVER : Deadline.afterNanos(0));
    } catch (InterruptedException e) {
      throw cancelledBy(e);
    } finally {
      room.signal(1);
    }
  }

  private CancellationException cancelledBy(InterruptedException interrupt) {
    return BlockingRules.cancelledBy(interrupt, queue + " was full: nothing was added");
  }
}
