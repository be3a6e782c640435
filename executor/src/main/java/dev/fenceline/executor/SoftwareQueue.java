package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.clock.Correlation;
import dev.fenceline.executor.core.CallableCommand;
import dev.fenceline.executor.core.Callback;
import dev.fenceline.executor.core.ClockSampler;
import dev.fenceline.executor.core.Entry;
import dev.fenceline.executor.core.Producer;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.SignalStep;
import dev.fenceline.executor.core.TimestampSlot;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.service.QueueService;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Text;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One producer's ordered queue of commands. Between queues, only events give order.
 *
 * <p>Unless it is {@link QueueBuilder#shared}, the queue belongs to the first thread that adds to
 * it, until that thread calls {@link #handOver} or ends. Only the owner may add commands, waits,
 * signals, callbacks and timed events, or call {@code correlate}, {@code warmUp} and {@code
 * handOver}. The other methods are safe from any thread, and all but {@link #reset} also after the
 * queue has closed.
 *
 * <p>Under the default {@link ErrorPolicy}, a command that throws fails the queue: its later
 * commands are skipped, and adding to it throws, until {@link #reset}.
 *
 * <p>The calls that add block while the queue is full, and each has a {@code try} form that does
 * not. Any other blocks only if it says so.
 *
 * @param <C> the device's command type
 */
public final class SoftwareQueue<C> implements AutoCloseable {
  /** It comes first, so that the collector copies it next to this object. */
  private final Producer<C> producer;

  private final Engine<C> engine;
  private final QueueControl<C> control;

  /** Guarded by the control's lock. */
  private @Nullable ExecutorService service;

  SoftwareQueue(Engine<C> engine, QueueControl<C> control) {
    this.engine = engine;
    this.control = control;
    this.producer = Producer.of(control);
  }

  /**
   * A shared queue of a host device as an {@link ExecutorService}, the same one at each call. Its
   * tasks run in the queue's order, and what they throw does not fail the queue. Submitting blocks
   * while the queue is full. Shutting it down closes the queue, and the reverse. If the queue fails
   * or is cancelled, the futures of skipped tasks are cancelled, and new tasks are rejected until a
   * reset.
   *
   * @param queue a shared queue
   * @return the view
   * @throws IllegalArgumentException if the queue is not {@link QueueBuilder#shared}
   */
  public static ExecutorService asExecutorService(SoftwareQueue<Runnable> queue) {
    synchronized (requireNonNull(queue, "queue is null").control) {
      if (queue.service == null) {
        queue.service = QueueService.of(queue.control, queue.producer);
      }
      return queue.service;
    }
  }

  /**
   * Like {@link #submit}, for a command that gives a value. What the callable throws, checked or
   * not, is that command's failure.
   *
   * @param <T> the type of the value
   * @param queue where to run it
   * @param callable what to run
   * @return the future of its value
   */
  public static <T extends @Nullable Object> CompletableFuture<T> supplyAsync(
      SoftwareQueue<Runnable> queue, Callable<T> callable) {
    CallableCommand<T> command = new CallableCommand<>(callable);
    return requireNonNull(
        requireNonNull(queue, "queue is null").submit(command, command, /* mayBlock= */ true));
  }

  /**
   * Like {@link #supplyAsync}, but returns nothing at once if the queue is full.
   *
   * @param <T> the type of the value
   * @param queue where to run it
   * @param callable what to run
   * @return the future of its value, if it was added or the queue has failed
   */
  public static <T extends @Nullable Object> Optional<CompletableFuture<T>> trySupplyAsync(
      SoftwareQueue<Runnable> queue, Callable<T> callable) {
    CallableCommand<T> command = new CallableCommand<>(callable);
    return Optional.ofNullable(
        requireNonNull(queue, "queue is null").submit(command, command, /* mayBlock= */ false));
  }

  /** {@return the name given when the queue was opened} */
  public String name() {
    return control.state.name;
  }

  /**
   * {@return the index of the hardware queue that runs this queue's commands, or -1 if it was
   * opened with {@link QueueBuilder#anyHardwareQueue}}
   */
  public int hardwareQueue() {
    return control.state.placement.hardwareQueue();
  }

  /**
   * Adds a command, which will run with no further call. Blocks only while the queue is full. If
   * this throws, the command was not added, unless the queue is {@link QueueBuilder#synchronous}. A
   * device may refuse the command itself, such as one that uses a closed buffer.
   *
   * @param command what to run
   * @throws CommandFailedException if the queue has failed or been cancelled, or its device is lost
   * @throws IllegalStateException if the queue is closed or another thread owns it, or if it is
   *     full and this is a worker or device thread or its own callback
   * @throws java.util.concurrent.CancellationException if the thread is interrupted while the queue
   *     is full; its interrupt flag stays set
   */
  public void enqueue(C command) {
    StackSpace.require();
    producer.enqueue(command);
  }

  /**
   * Like {@link #enqueue}, but returns false at once if the queue is full.
   *
   * @param command what to run
   * @return whether the command was added
   */
  public boolean tryEnqueue(C command) {
    StackSpace.require();
    return producer.tryEnqueue(command);
  }

  /**
   * Like {@link #enqueue}, but returns false if the queue stays full for the timeout.
   *
   * @param command what to run
   * @param timeout the longest to wait
   * @return whether the command was added
   * @throws InterruptedException if the thread is interrupted while the queue is full
   */
  public boolean tryEnqueue(C command, Duration timeout) throws InterruptedException {
    StackSpace.require();
    return producer.enqueue(command, Deadline.after(timeout));
  }

  /**
   * Adds commands as {@link #enqueue} does, but all together or none. No other thread's command
   * comes between them.
   *
   * @param commands what to run, in order
   * @throws IllegalArgumentException if there are more than the queue's capacity
   */
  public void enqueueAll(Collection<? extends C> commands) {
    StackSpace.require();
    producer.enqueueAll(requireNonNull(commands, "commands is null"));
  }

  /**
   * Like {@link #enqueueAll}, but returns false at once, having added none, unless they all fit.
   *
   * @param commands what to run, in order
   * @return whether they were added
   */
  public boolean tryEnqueueAll(Collection<? extends C> commands) {
    StackSpace.require();
    return producer.tryEnqueueAll(requireNonNull(commands, "commands is null"));
  }

  /**
   * Adds a command as {@link #enqueue} does, and returns a future that always completes, whatever
   * later commands do. It keeps the rules of {@link Event#toCompletableFuture}.
   *
   * <ul>
   *   <li>If the command throws, the future fails with that, under every {@link ErrorPolicy}.
   *   <li>If the queue is cancelled first, the future is cancelled.
   *   <li>If the command is skipped for any other reason, the future fails with a {@link
   *       CommandFailedException}. So it does if the queue has failed already, where {@code
   *       enqueue} would throw.
   * </ul>
   *
   * <p>Cancelling or completing the future before the command has begun skips that command alone.
   * The queue counts as full while 65,536 futures more than its capacity are not done, as happens
   * behind slow continuations.
   *
   * @param command what to run
   * @return the future
   * @throws IllegalStateException where {@link #enqueue} does
   */
  public CompletableFuture<@Nullable Void> submit(C command) {
    return requireNonNull(this.<@Nullable Void>submit(command, () -> null, /* mayBlock= */ true));
  }

  /**
   * Like {@link #submit}, but returns nothing at once if the queue is full.
   *
   * @param command what to run
   * @return the future, if the command was added or the queue has failed
   */
  public Optional<CompletableFuture<@Nullable Void>> trySubmit(C command) {
    return Optional.ofNullable(
        this.<@Nullable Void>submit(command, () -> null, /* mayBlock= */ false));
  }

  /**
   * Returns a future that completes once the work so far has left this many slots free. It reserves
   * nothing, so follow it with a {@code try} call. If the queue fails or closes first, it fails at
   * once with what {@link #enqueue} would throw. It keeps the rules of {@link
   * Event#toCompletableFuture}, so a continuation that adds needs a queue that is shared or handed
   * over. Never blocks.
   *
   * @param slots from 1 to the capacity
   * @return the future
   * @throws IllegalArgumentException if the number is out of range
   */
  public CompletableFuture<@Nullable Void> whenRoom(int slots) {
    StackSpace.require();
    return control.state.roomFutures().whenRoom(slots);
  }

  /**
   * Returns a new subscriber that adds one stream's items to this queue as they fit. An owned queue
   * is handed over, and no other thread may add to it until that stream has ended.
   *
   * @return the subscriber
   * @throws IllegalStateException if another thread owns the queue, or a {@link WorkExecutor#drain
   *     drain} refuses the caller's work
   */
  public QueueSubscriber<C> asSubscriber() {
    handOver();
    return new QueueSubscriber<>(this);
  }

  /**
   * Holds this queue's later commands until the event has completed and settled, and fails the
   * queue if the event fails. The event may be of any executor. The queue waits, not the thread,
   * and other queues go on. The wait takes a slot, so this blocks and throws as {@link #enqueue}
   * does.
   *
   * @param event what to wait for
   */
  public void waitFor(Event event) {
    StackSpace.require();
    producer.add(newWait(event));
  }

  /**
   * Like {@link #waitFor}, but returns false at once if the queue is full.
   *
   * @param event what to wait for
   * @return whether the wait was added
   */
  public boolean tryWaitFor(Event event) {
    StackSpace.require();
    return producer.offer(newWait(event)) != null;
  }

  /**
   * Signals a timeline once this queue's earlier work has ended, and holds its later work until
   * then. If the signal is skipped, cancelled or aborted, or this call throws the queue's failure,
   * the timeline fails. If the timeline has passed the value by then, the signal fails as a command
   * would. It takes a slot, so this blocks and throws as {@link #enqueue} does.
   *
   * @param timeline what to raise
   * @param value a value of the timeline, 0 or more
   * @throws IllegalArgumentException if the timeline is beyond the value already
   */
  public void signal(Timeline timeline, long value) {
    StackSpace.require();
    producer.add(newSignal(timeline, value));
  }

  /**
   * Like {@link #signal}, but returns false at once if the queue is full. The timeline then has no
   * promise of the value.
   *
   * @param timeline what to raise
   * @param value a value of the timeline, 0 or more
   * @return whether the signal was added
   */
  public boolean trySignal(Timeline timeline, long value) {
    StackSpace.require();
    return producer.offer(newSignal(timeline, value)) != null;
  }

  /**
   * Runs a task on an executor once this queue's earlier work has ended, and holds its later work,
   * and no other queue's, until the task has returned. The task may block and use the whole API;
   * only a wait for its own queue, which could never end, is refused. If it throws, or the executor
   * rejects it, it fails as a command would. It takes a slot, so this blocks and throws as {@link
   * #enqueue} does.
   *
   * @param task what to run
   * @param executor runs the task
   */
  public void callback(Runnable task, Executor executor) {
    StackSpace.require();
    producer.add(newCallback(task, executor));
  }

  /**
   * Like {@link #callback(Runnable, Executor)}, on a daemon thread of its own.
   *
   * @param task what to run
   */
  public void callback(Runnable task) {
    callback(task, Runnable::run); // The relay has found it a thread already.
  }

  /**
   * Like {@link #callback(Runnable, Executor)}, but returns false at once if the queue is full.
   *
   * @param task what to run
   * @param executor runs the task
   * @return whether the callback was added
   */
  public boolean tryCallback(Runnable task, Executor executor) {
    StackSpace.require();
    return producer.offer(newCallback(task, executor)) != null;
  }

  /**
   * Like {@link #callback(Runnable)}, but returns false at once if the queue is full.
   *
   * @param task what to run
   * @return whether the callback was added
   */
  public boolean tryCallback(Runnable task) {
    return tryCallback(task, Runnable::run);
  }

  /**
   * Returns an event for all that has been added so far. Never blocks.
   *
   * @return the event
   */
  public Event record() {
    StackSpace.require();
    return new Event(control, control.record());
  }

  /**
   * Like {@link #record}, and has the device read its clock once all that has ended. It holds up no
   * later work, so between two timed events the device may also run other queues' commands. It
   * takes a slot, so this blocks and throws as {@link #enqueue} does.
   *
   * @return the event
   * @throws UnsupportedOperationException if the device has no clock, or this hardware queue cannot
   *     read it
   * @throws IllegalStateException on a timed device, if 65,536 of them, and as many as the
   *     capacity, wait for outputs to fire
   */
  public TimedEvent recordTimed() {
    StackSpace.require();
    ClockDomain clock = requireClockForAnEvent();
    TimestampSlot stamp = new TimestampSlot(/* isTraced= */ true);
    return new TimedEvent(
        control, control.pointOf(producer.add(Entry.ofDirective(stamp))), stamp, clock);
  }

  /**
   * Like {@link #recordTimed}, but returns nothing at once if the queue is full.
   *
   * @return the event, if it was added
   */
  public Optional<TimedEvent> tryRecordTimed() {
    StackSpace.require();
    ClockDomain clock = requireClockForAnEvent();
    TimestampSlot stamp = new TimestampSlot(/* isTraced= */ true);
    return Optional.ofNullable(producer.offer(Entry.ofDirective(stamp)))
        .map(receipt -> new TimedEvent(control, control.pointOf(receipt), stamp, clock));
  }

  /**
   * Finds the offset of the device's clock from the host's, by spinning on one timed event after
   * another until the offset's radius is within the precision or the time runs out; the result says
   * which. Whatever the timeout, it first takes enough samples to refute a clock whose rate is 1%
   * off, or 10% off once both the timeout and a second have passed. Each sample waits for this
   * queue's earlier work. The result is tightest on an idle device. A trace places the device by
   * the latest. It throws as {@link #recordTimed} and {@link #synchronize()} do.
   *
   * @param precision the radius to aim for
   * @param timeout when to stop taking samples
   * @return what the samples show
   * @throws IllegalArgumentException if the clock is simulated
   * @throws IllegalStateException if the clock has stepped, or its drift bound is wrong
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   */
  public Correlation correlate(Duration precision, Duration timeout) throws InterruptedException {
    Correlation correlation = Correlation.of(engine.requireClock(control.state));
    correlate(precision, timeout, correlation);
    return correlation;
  }

  /**
   * Like {@link #correlate(Duration, Duration)}, but adds to a correlation, whose older samples
   * still hold for their own times.
   *
   * @param precision the radius to aim for
   * @param timeout when to stop taking samples
   * @param correlation takes the new samples
   * @throws IllegalArgumentException if that is of another device's clock
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   */
  public void correlate(Duration precision, Duration timeout, Correlation correlation)
      throws InterruptedException {
    StackSpace.require();
    ClockDomain clock = engine.requireClock(control.state);
    if (requireNonNull(correlation, "correlation is null").domain() != clock) {
      throw new IllegalArgumentException(
          "%s is not of this device's %s: make one for each device".formatted(correlation, clock));
    }
    long radius = TimeUnit.NANOSECONDS.convert(requireNonNull(precision, "precision is null"));
    new ClockSampler<>(control, producer).sampleUntil(radius, Deadline.after(timeout), correlation);
  }

  /**
   * Like {@link #record}, and also claims precedence: no command enqueued afterwards, on a queue of
   * equal or lower priority, enters the hardware queue ahead of the fenced ones. The claim rests
   * while this queue is held by a wait or a callback. Work that runs on {@link
   * QueueBuilder#anyHardwareQueue} neither claims nor is held back.
   *
   * @return the event
   */
  public Event fence() {
    StackSpace.require();
    QueuePoint point = control.record();
    control.claim(point);
    return new Event(control, point);
  }

  /**
   * Fences, and blocks this thread until the fenced work has completed. An interrupt withdraws the
   * fence's claim.
   *
   * @throws CommandFailedException if any of that work failed
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws IllegalStateException on a worker or device thread, or in this queue's own callback
   */
  public void synchronize() throws InterruptedException {
    StackSpace.require();
    control.synchronize(Deadline.NEVER);
  }

  /**
   * Like {@link #synchronize()}, with a timeout, which also withdraws the claim. One of zero or
   * less only looks, and is allowed on any thread.
   *
   * @param timeout the longest to wait
   * @return true if the work has succeeded, or false if the time ran out
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws CommandFailedException if any of that work failed
   * @throws IllegalStateException with a positive timeout, where the call without one is refused
   */
  public boolean synchronize(Duration timeout) throws InterruptedException {
    StackSpace.require();
    return control.synchronize(Deadline.after(timeout));
  }

  /**
   * Blocks until the device has accepted or refused each command so far, and throws any failure
   * that is known by then. A timed device accepts an output long before it fires, so this costs no
   * slack; a fault found at firing time comes with a later call. On any other device it is {@code
   * record().synchronize()}. Under {@link ErrorPolicy#failAtBarrier} a failure is thrown once.
   *
   * @throws CommandFailedException if any of that work has failed
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws IllegalStateException on a worker or device thread, or in this queue's own callback
   */
  public void awaitConsumed() throws InterruptedException {
    StackSpace.require();
    control.checkConsumed(Deadline.NEVER);
  }

  /**
   * Like {@link #awaitConsumed()}, with a timeout. One of zero or less only looks, and is allowed
   * on any thread.
   *
   * @param timeout the longest to wait
   * @return true if all is consumed and nothing has failed, or false if the time ran out
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws CommandFailedException if any of that work failed
   * @throws IllegalStateException with a positive timeout, where the call without one is refused
   */
  public boolean awaitConsumed(Duration timeout) throws InterruptedException {
    StackSpace.require();
    return control.checkConsumed(Deadline.after(timeout));
  }

  /**
   * Makes a failed or cancelled queue usable again, and does nothing to a sound one. Older commands
   * stay skipped, and older events stay failed. An owner that has not seen the failure still gets
   * it, once. Never blocks.
   *
   * @return the failure that was cleared, if any
   * @throws IllegalStateException if the queue is closed or belongs to a scope, or its device is
   *     lost
   */
  public Optional<CommandFailedException> reset() {
    StackSpace.require();
    return Optional.ofNullable(control.reset(CommandFailedException.FACTORY));
  }

  /**
   * Drops the commands, signals and callbacks that have not begun and the waits that are not met,
   * and fails the events that cover them. Those events do not wait for the source of a dropped
   * wait, but their {@link Event#settled} does. The queue then refuses work until {@link #reset},
   * even if there was nothing to drop. Work and events that come after the reset are free of that
   * source. Never blocks.
   */
  public void cancel() {
    StackSpace.require();
    control.cancel();
  }

  /**
   * Gives the queue up, so that the next thread to add to it owns it. Order is kept. It does
   * nothing to a shared queue.
   *
   * @throws IllegalStateException if another thread owns the queue
   */
  public void handOver() {
    producer.handOver();
  }

  /**
   * Takes from the first real calls the cost of growing the ring, and of loading and compiling the
   * code. It rehearses on a scratch executor, and gives the device no command. It blocks for up to
   * about a second, makes this thread the owner, and throws as {@link #enqueue} and {@link
   * #synchronize()} do.
   *
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   */
  public void warmUp() throws InterruptedException {
    BlockingRules.enter(Deadline.NEVER, "warmUp()", "call it from a thread of your own");
    waitFor(Event.allOf());
    control.state.slots.growFully();
    WarmUp.rehearseFor(control.state);
  }

  /**
   * Like {@link #warmUp()}, but on this very queue, so that the device's paths are warmed too. It
   * runs the command up to 400,000 times, and those count in the totals, the latencies and the
   * trace. It also waits for whatever is ahead of them.
   *
   * @param harmless a command that may run any number of times
   * @throws UnsupportedOperationException on a timed device
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   */
  public void warmUp(C harmless) throws InterruptedException {
    BlockingRules.enter(Deadline.NEVER, "warmUp()", "call it from a thread of your own");
    if (control.state.settings.is(Mode.TIMED)) {
      throw new UnsupportedOperationException(
          control.state + " is on a timed device, where no command can be repeated: use warmUp()");
    }
    control.state.slots.growFully();
    WarmUp.run(this, harmless);
  }

  /**
   * {@return a snapshot of its depth, totals and blocked time} It takes no lock and stops nothing.
   */
  public QueueStats stats() {
    return new QueueStats(control.state);
  }

  /**
   * {@return a snapshot of one of its latencies, since it was opened} It stops no other thread, and
   * waits only for a sample that is being recorded.
   *
   * @param kind which latency
   * @throws IllegalStateException unless it was opened with {@link QueueBuilder#recordLatencies()}
   */
  public Latency latency(Latency.Kind kind) {
    return Latency.of(control.state, kind);
  }

  /**
   * Returns a future that fails as soon as this queue fails or is cancelled, even while some of its
   * work still runs. Otherwise it completes once the queue has been closed and its work has ended.
   * It keeps the rules of {@link Event#toCompletableFuture}, but has no place in the queue's order.
   * Never blocks.
   *
   * @return a new future
   */
  public CompletableFuture<@Nullable Void> completion() {
    StackSpace.require();
    return control.state.roomFutures().completion(Event::failureOf);
  }

  /**
   * Refuses further work, and returns an event for all that was accepted. Never blocks.
   *
   * @return the event
   */
  public Event closeAsync() {
    StackSpace.require();
    return new Event(control, control.closeAsync());
  }

  /**
   * Refuses further work, and waits for all that was accepted. An interrupt does not end the wait,
   * and its flag is kept; {@link #cancel} from another thread shortens it. Once nothing that it
   * depends on has moved for the {@link ExecutorBuilder#closeGracePeriod}, it fails a wait on a
   * timeline that no queue is going to signal, and throws that. If the device's time is stepped by
   * hand, this runs it forward as far as the queue needs.
   *
   * @throws CommandFailedException for a failure that nobody has observed
   * @throws IllegalStateException on a worker or device thread, or in this queue's own callback
   */
  @Override
  public void close() {
    StackSpace.require();
    engine.close(control);
  }

  @Override
  public String toString() {
    return "SoftwareQueue[%s on %s%s]"
        .formatted(
            Text.quote(name()),
            control.state.placement,
            control.state.closing.isOpen() ? "" : ", closed");
  }

  ApiAccess.QueueParts<C> parts() {
    return new ApiAccess.QueueParts<>(engine, control, producer);
  }

  QueueControl<C> control() {
    return control;
  }

  private <T extends @Nullable Object> @Nullable CompletableFuture<T> submit(
      C command, Supplier<T> value, boolean mayBlock) {
    StackSpace.require();
    return producer.submit(command, value, mayBlock, CommandFailedException.class);
  }

  private Entry<C> newWait(Event event) {
    return Entry.ofDirective(new Wait(requireNonNull(event, "event is null").point()));
  }

  private Entry<C> newSignal(Timeline timeline, long value) {
    requireNonNull(timeline, "timeline is null").requireValue(value);
    return Entry.ofDirective(new SignalStep(control.record(), timeline.line(), value));
  }

  private Entry<C> newCallback(Runnable task, Executor executor) {
    requireNonNull(task, "task is null");
    requireNonNull(executor, "executor is null");
    return Entry.ofDirective(new Callback(control.state, task, executor));
  }

  private ClockDomain requireClockForAnEvent() {
    ClockDomain clock = engine.requireClock(control.state);
    if (control.state.unreadStamps >= Math.max(TimestampSlot.MOST_UNREAD, control.state.capacity)) {
      throw new IllegalStateException(
          "%s has %d timed events behind work that has not ended: wait for one, or raise its capacity"
              .formatted(control.state, control.state.unreadStamps));
    }
    return clock;
  }
}
