package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.core.CallableCommand;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.monitor.Labels;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order by key, on any free thread of a host device.
 *
 * <pre>{@code
 * try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(4));
 *     KeyedExecutor<String> accounts = KeyedExecutor.create(executor)) {
 *   accounts.execute("alice", () -> debit(alice, 10));
 *   accounts.waitFor("bob", accounts.record("alice"));
 *   accounts.execute("bob", () -> credit(bob, 10));
 * }
 * }</pre>
 *
 * <p>One key's tasks never overlap, and each sees what the one before did. They run in the order of
 * the calls that added them, as far as those do not overlap. Different keys run in parallel, and
 * take fair turns by time. A key with no tasks keeps no memory. Keys are compared as in a {@code
 * HashMap}, and must not change while they have tasks.
 *
 * <p>What a task throws goes to its future, or else is logged, and its key goes on. A key is
 * <em>stopped</em> if an event that it waits for fails, if the watchdog or a close gives it up, and
 * under {@link KeyedExecutorBuilder#stopKeyOnFailure} if a task throws. Its pending tasks are then
 * skipped, its events fail, and adding to it throws, until {@link #reset}.
 *
 * <p>Any thread may call any method, and each may take a lock briefly. The calls that add block
 * while there is no room, and each has {@code try} forms. Any other blocks only if it says so.
 * Tasks run on the device's threads, and so may not make a call of this library that blocks.
 *
 * @param <K> the type of the keys
 */
public final class KeyedExecutor<K> implements AutoCloseable {
  private static final Deadline AT_ONCE = Deadline.afterNanos(0);

  private final KeyScheduler scheduler;

  KeyedExecutor(KeyScheduler scheduler) {
    this.scheduler = scheduler;
  }

  /**
   * Makes a keyed executor with the default options. It starts no thread. The executor's {@code
   * synchronize}, {@code drain}, {@code close} and {@code abort} cover its tasks too.
   *
   * @param <K> the type of the keys
   * @param executor has the threads
   * @return the open keyed executor
   * @throws IllegalStateException if the executor takes no more work, or each of its hardware
   *     queues has an exclusive queue
   * @throws UnsupportedOperationException if its device is no host device
   */
  public static <K> KeyedExecutor<K> create(WorkExecutor<Runnable> executor) {
    return builder(executor).build();
  }

  /**
   * Begins the options of a keyed executor.
   *
   * @param executor has the threads
   * @return a builder with the defaults
   */
  public static KeyedExecutorBuilder builder(WorkExecutor<Runnable> executor) {
    return new KeyedExecutorBuilder(executor);
  }

  /**
   * Adds a task. Blocks only while the key, or the whole keyed executor, is full. If this throws,
   * the task was not added.
   *
   * @param key what orders it
   * @param task what to run
   * @throws CommandFailedException if the key is stopped, or the device is lost
   * @throws IllegalStateException if the keyed executor is closed, or if there is no room and this
   *     is a worker or device thread
   * @throws CancellationException if the thread is interrupted while there is no room; its
   *     interrupt flag stays set
   */
  public void execute(K key, Runnable task) {
    Task made = newTask(key, task, null);
    if (!scheduler.tryPush(made)) {
      addOrCancel(made, null, Deadline.NEVER);
    }
  }

  /**
   * Like {@link #execute}, but returns false at once if there is no room.
   *
   * @param key what orders it
   * @param task what to run
   * @return whether the task was added
   */
  public boolean tryExecute(K key, Runnable task) {
    Task made = newTask(key, task, null);
    return scheduler.tryPush(made) || addOrCancel(made, null, AT_ONCE);
  }

  /**
   * Like {@link #execute}, but returns false if there is no room for the timeout.
   *
   * @param key what orders it
   * @param task what to run
   * @param timeout the longest to wait
   * @return whether the task was added
   * @throws InterruptedException if the thread is interrupted while there is no room
   */
  public boolean tryExecute(K key, Runnable task, Duration timeout) throws InterruptedException {
    Deadline deadline = Deadline.after(timeout);
    Task made = newTask(key, task, null);
    return scheduler.tryPush(made) || scheduler.add(made, null, deadline);
  }

  /**
   * Adds a task as {@link #execute} does, and returns a future that always completes: with the
   * value, with what the task throws, as cancelled if the key is, or with a {@link
   * CommandFailedException} if the task is skipped for any other reason. So it does if the key is
   * stopped already.
   *
   * <p>The futures of the tasks that one key runs become done in order. Their continuations never
   * run on the device's threads, and may block. Cancelling or completing a future before its task
   * has begun skips that task alone. There is no room while 65,536 futures of finished tasks wait
   * behind slow continuations.
   *
   * @param <T> the type of the value
   * @param key what orders it
   * @param task what to run
   * @return the future
   * @throws IllegalStateException where {@link #execute} does
   */
  public <T extends @Nullable Object> CompletableFuture<T> submit(K key, Callable<T> task) {
    return submitOrCancel(key, task, Deadline.NEVER).orElseThrow();
  }

  /**
   * Like {@link #submit}, but returns nothing at once if there is no room.
   *
   * @param <T> the type of the value
   * @param key what orders it
   * @param task what to run
   * @return the future, if the task was added or the key is stopped
   */
  public <T extends @Nullable Object> Optional<CompletableFuture<T>> trySubmit(
      K key, Callable<T> task) {
    return submitOrCancel(key, task, AT_ONCE);
  }

  /**
   * Like {@link #submit}, but returns nothing if there is no room for the timeout.
   *
   * @param <T> the type of the value
   * @param key what orders it
   * @param task what to run
   * @param timeout the longest to wait
   * @return the future, if the task was added or the key is stopped
   * @throws InterruptedException if the thread is interrupted while there is no room
   */
  public <T extends @Nullable Object> Optional<CompletableFuture<T>> trySubmit(
      K key, Callable<T> task, Duration timeout) throws InterruptedException {
    return submitBy(key, task, Deadline.after(timeout));
  }

  /**
   * Returns an event for all that has been added to a key so far. It fails if the key is cancelled
   * or stopped first, and then does not wait for the sources of the waits that were dropped. Its
   * {@link Event#settled} does. Any queue, of any executor, may wait for it.
   *
   * @param key whose tasks it covers
   * @return the event
   */
  public Event record(K key) {
    StackSpace.require();
    return eventAt(scheduler.record(key, nameOf(key)));
  }

  /**
   * Returns an event for all that has been added to any key so far. It takes time in step with the
   * keys that have tasks.
   *
   * @return the event
   */
  public Event recordAll() {
    StackSpace.require();
    return eventAt(scheduler.recordAll());
  }

  /**
   * Holds a key's later tasks until the event has completed, and stops the key if it fails. The
   * event may be of any key, queue or timeline. The key waits, and holds no thread. The wait takes
   * room as a task does, so this blocks and throws as {@link #execute} does.
   *
   * @param key what to hold
   * @param event what to wait for
   */
  public void waitFor(K key, Event event) {
    addOrCancel(newWait(key, event), nameOf(key), Deadline.NEVER);
  }

  /**
   * Like {@link #waitFor}, but returns false at once if there is no room.
   *
   * @param key what to hold
   * @param event what to wait for
   * @return whether the wait was added
   */
  public boolean tryWaitFor(K key, Event event) {
    return addOrCancel(newWait(key, event), nameOf(key), AT_ONCE);
  }

  /**
   * Like {@link #waitFor}, but returns false if there is no room for the timeout.
   *
   * @param key what to hold
   * @param event what to wait for
   * @param timeout the longest to wait
   * @return whether the wait was added
   * @throws InterruptedException if the thread is interrupted while there is no room
   */
  public boolean tryWaitFor(K key, Event event, Duration timeout) throws InterruptedException {
    return scheduler.add(newWait(key, event), nameOf(key), Deadline.after(timeout));
  }

  /**
   * Returns an executor that adds its tasks to one key, as {@link #execute} does. It turns each
   * refusal into a {@link RejectedExecutionException}. If a task of {@code supplyAsync} or its like
   * is skipped, its future is cancelled.
   *
   * @param key what orders the tasks
   * @return the executor, which needs no closing
   */
  public Executor executorFor(K key) {
    requireNonNull(key, "key is null");
    return task -> {
      try {
        execute(key, task);
      } catch (IllegalStateException | CommandFailedException refusal) {
        throw new RejectedExecutionException(refusal.getMessage(), refusal);
      }
    };
  }

  /**
   * Drops a key's tasks that have not begun and its waits that are not met. Their futures are
   * cancelled, and the events that cover them fail. The key is not stopped: tasks that are added
   * later run, once a running one has ended.
   *
   * @param key what to cancel
   * @return how many tasks and waits were dropped
   */
  public int cancel(K key) {
    StackSpace.require();
    return scheduler.cancel(key, nameOf(key));
  }

  /**
   * Makes a stopped key usable again, and does nothing to any other. Its older events stay failed.
   *
   * @param key what to reset
   * @return the failure that was cleared, if any
   * @throws IllegalStateException if the keyed executor is closed
   */
  public Optional<CommandFailedException> reset(K key) {
    StackSpace.require();
    String name = nameOf(key);
    return Optional.ofNullable(scheduler.reset(key))
        .map(failure -> failure.collect(name, CommandFailedException::new));
  }

  /**
   * {@return the keys that are stopped, in the order in which they stopped} Each keeps some memory
   * until its reset.
   */
  @SuppressWarnings("unchecked") // Only keys of that type are added.
  public List<K> stoppedKeys() {
    StackSpace.require();
    return (List<K>) scheduler.stoppedKeys();
  }

  /**
   * {@return how many tasks and waits of a key have not finished}
   *
   * @param key whose to count
   */
  public int pending(K key) {
    StackSpace.require();
    return scheduler.pending(requireNonNull(key, "key is null"));
  }

  /** {@return a snapshot of its gauges and totals} */
  public KeyedStats stats() {
    StackSpace.require();
    return scheduler.stats();
  }

  /**
   * Refuses further work, and returns an event for all that was accepted.
   *
   * @return the event
   */
  public Event closeAsync() {
    StackSpace.require();
    scheduler.closeAsync();
    return recordAll();
  }

  /**
   * Refuses further work, and waits for all that was accepted, as {@link SoftwareQueue#close} does.
   * The executor stays open.
   *
   * @throws CommandFailedException if a key was stopped by a wait, the watchdog or this close, and
   *     nobody has observed that failure
   * @throws IllegalStateException on a worker or device thread
   */
  @Override
  public void close() {
    StackSpace.require();
    scheduler.close();
  }

  @Override
  public String toString() {
    return "KeyedExecutor[" + Text.quote(scheduler.options.name()) + "]";
  }

  private Task newTask(K key, Runnable task, @Nullable TaskFuture<?> future) {
    StackSpace.require();
    return scheduler.newTask(
        requireNonNull(key, "key is null"), requireNonNull(task, "task is null"), future);
  }

  private Task newWait(K key, Event event) {
    StackSpace.require();
    Point source = ApiAccess.get().pointOf(requireNonNull(event, "event is null"));
    return new Task(requireNonNull(key, "key is null"), null, new Wait(source));
  }

  private <T extends @Nullable Object> Optional<CompletableFuture<T>> submitBy(
      K key, Callable<T> task, Deadline deadline) throws InterruptedException {
    StackSpace.require();
    CallableCommand<T> command = new CallableCommand<>(task);
    TaskFuture<T> future = scheduler.newFuture(command);
    boolean isAdded = false;
    try {
      Task made = newTask(key, command, future);
      future.task = made;
      isAdded =
          scheduler.awaitRoomForAFuture(key, deadline)
              && (scheduler.tryPush(made) || scheduler.add(made, null, deadline));
      return isAdded ? Optional.of(future.future) : Optional.empty();
    } catch (CommandFailedException stopped) {
      return Optional.of(CompletableFuture.failedFuture(stopped));
    } finally {
      if (!isAdded) {
        future.onRefused();
      }
    }
  }

  private <T extends @Nullable Object> Optional<CompletableFuture<T>> submitOrCancel(
      K key, Callable<T> task, Deadline deadline) {
    try {
      return submitBy(key, task, deadline);
    } catch (InterruptedException interrupt) {
      throw cancelledBy(interrupt);
    }
  }

  private boolean addOrCancel(Task task, @Nullable String name, Deadline deadline) {
    try {
      return scheduler.add(task, name, deadline);
    } catch (InterruptedException interrupt) {
      throw cancelledBy(interrupt);
    }
  }

  private CancellationException cancelledBy(InterruptedException interrupt) {
    return BlockingRules.cancelledBy(interrupt, scheduler + " was full: nothing was added");
  }

  private static String nameOf(Object key) {
    return Labels.askHere(requireNonNull(key, "key is null"));
  }

  private static Event eventAt(Point point) {
    return (Event) ApiAccess.get().eventAt(point);
  }
}
