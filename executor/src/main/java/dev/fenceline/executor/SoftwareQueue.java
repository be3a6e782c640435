package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Text;
import dev.fenceline.executor.queue.Blocking;
import dev.fenceline.executor.queue.Producer;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.Point;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.Optional;

/**
 * One producer's ordered queue of commands. Between queues, only events give order.
 *
 * <p>The queue belongs to the first thread that adds to it, until that thread calls {@link
 * #handOver}. Only the owner may call {@code enqueue}, {@code tryEnqueue} and {@code waitFor}; the
 * other methods are safe from any thread, also after the queue has closed.
 *
 * <p>A command that throws fails the queue: its later commands are skipped, and adding to it
 * throws, until {@link #reset}.
 *
 * @param <C> the device's command type
 */
public final class SoftwareQueue<C> implements AutoCloseable {
  private final QueueControl<C> control;
  private final Producer<C> producer;

  SoftwareQueue(QueueControl<C> control) {
    this.control = control;
    this.producer = new Producer<>(control.state, control.feed);
  }

  /** The name given when the queue was opened. */
  public String name() {
    return control.state.name;
  }

  /** The index of the hardware queue that runs this queue's commands. */
  public int hardwareQueue() {
    return control.state.placement.hardwareQueue();
  }

  /**
   * Adds a command, which will run with no further call. Blocks only while the queue is full. If
   * this throws, the command was not added.
   *
   * @throws CommandFailedException if the queue has failed or been cancelled, or its device is lost
   * @throws IllegalStateException if the queue is closed or another thread owns it, or if it is
   *     full and this is a worker or device thread
   * @throws CancellationException if the thread is interrupted while the queue is full; its
   *     interrupt flag stays set
   */
  public void enqueue(C command) {
    producer.enqueue(command);
  }

  /** Like {@link #enqueue}, but returns false at once if the queue is full. */
  public boolean tryEnqueue(C command) {
    return producer.tryEnqueue(command);
  }

  /**
   * Like {@link #enqueue}, but returns false if the queue stays full for the timeout.
   *
   * @throws InterruptedException if the thread is interrupted while the queue is full
   */
  public boolean tryEnqueue(C command, Duration timeout) throws InterruptedException {
    return producer.enqueue(command, Deadline.after(timeout));
  }

  /**
   * Holds this queue's later commands until the event has completed and settled, and fails the
   * queue if the event fails. The queue waits, not the thread, and other queues go on. The wait
   * takes a slot, so this blocks and throws as {@link #enqueue} does.
   */
  public void waitFor(Event event) {
    producer.waitFor(requireNonNull(event, "event is null").point());
  }

  /** Returns an event for all that has been added so far. Never blocks. */
  public Event record() {
    return new Event(control, control.record());
  }

  /**
   * Like {@link #record}, and also claims precedence: no command enqueued afterwards, on any queue,
   * enters the hardware queue ahead of the fenced ones. The claim rests while this queue is held by
   * a wait.
   */
  public Event fence() {
    Point point = control.record();
    control.claim(point);
    return new Event(control, point);
  }

  /**
   * Fences, and blocks this thread until the fenced work has completed. An interrupt withdraws the
   * fence's claim.
   *
   * @throws CommandFailedException if any of that work failed
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws IllegalStateException on a worker or device thread
   */
  public void synchronize() throws InterruptedException {
    control.synchronize(Deadline.NEVER);
  }

  /**
   * Like {@link #synchronize()}, with a timeout, which also withdraws the claim. One of zero or
   * less only looks, and is allowed on any thread.
   *
   * @return true if the work has succeeded, or false if the time ran out
   */
  public boolean synchronize(Duration timeout) throws InterruptedException {
    return control.synchronize(Deadline.after(timeout));
  }

  /**
   * Makes a failed or cancelled queue usable again, and does nothing to a sound one. Older commands
   * stay skipped, and older events stay failed. An owner that has not seen the failure still gets
   * it, once. Never blocks.
   *
   * @return the failure that was cleared, if any
   * @throws IllegalStateException if the queue is closed or its device is lost
   */
  public Optional<CommandFailedException> reset() {
    return Optional.ofNullable(control.reset());
  }

  /**
   * Drops the commands that the device has not begun and the waits that are not met, and fails the
   * events that cover them. A dropped wait no longer covers its source. The queue then refuses work
   * until {@link #reset}, even if there was nothing to drop. Never blocks.
   */
  public void cancel() {
    control.cancel();
  }

  /**
   * Gives the queue up, so that the next thread to add to it owns it. Order is kept.
   *
   * @throws IllegalStateException if another thread owns the queue
   */
  public void handOver() {
    producer.handOver();
  }

  /** How many accepted commands have been passed over for a failure, a cancel or an abort. */
  public long skippedCount() {
    return control.state.progress.skipped();
  }

  /**
   * How many commands the device already had when an earlier one failed, or still had when it was
   * closed. They may or may not have run.
   */
  public long inDoubtCount() {
    return control.state.progress.inDoubt();
  }

  /** Refuses further work, and returns an event for all that was accepted. Never blocks. */
  public Event closeAsync() {
    return new Event(control, control.closeAsync());
  }

  /**
   * Refuses further work, and waits for all that was accepted. An interrupt does not end the wait,
   * and its flag is kept; {@link #cancel} from another thread shortens it.
   *
   * @throws CommandFailedException for a failure that nobody has collected
   * @throws IllegalStateException on a worker or device thread
   */
  @Override
  public void close() {
    Blocking.requireAllowed("close()", "use closeAsync()");
    control
        .feed
        .ledger()
        .throwUncollected(control.state.identity, name(), control.drain().failure());
  }

  @Override
  public String toString() {
    return "SoftwareQueue[%s on hardware queue %d]".formatted(Text.quote(name()), hardwareQueue());
  }

  QueueControl<C> control() {
    return control;
  }
}
