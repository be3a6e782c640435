package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.service.ServiceTask;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * Multiplexes software queues onto the hardware queues of one device, which it owns and closes. Any
 * thread may call any method.
 *
 * <pre>{@code
 * try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2))) {
 *   SoftwareQueue<Runnable> upload = executor.newQueue("upload", 0);
 *   SoftwareQueue<Runnable> compute = executor.newQueue("compute", 1);
 *   upload.enqueue(() -> copyIn(batch));
 *   compute.waitFor(upload.record());
 *   compute.enqueue(() -> run(batch));
 *   compute.synchronize();
 * }
 * }</pre>
 *
 * <p>Only {@code synchronize}, {@code drain} and {@code close} wait for work. Opening a queue and
 * aborting take a lock briefly.
 *
 * @param <C> the device's command type
 */
public final class WorkExecutor<C> implements AutoCloseable {
  static {
    ApiAccess.install(new Internals());
  }

  private final Engine<C> engine;

  /** Those that every queue gets. Never changed. */
  private final EnumSet<Mode> modes;

  WorkExecutor(Engine<C> engine, EnumSet<Mode> modes) {
    this.modes = modes;
    this.engine = engine;
  }

  /**
   * Starts an executor with the default options.
   *
   * @param <C> the device's command type
   * @param device one that has not been started
   * @return the running executor
   * @throws IllegalArgumentException if the device's traits contradict each other
   * @throws IllegalStateException if the device belongs to another executor
   */
  public static <C> WorkExecutor<C> create(Device<C> device) {
    return builder(device).build();
  }

  /**
   * Begins the options of an executor.
   *
   * @param <C> the device's command type
   * @param device one that has not been started
   * @return a builder with the defaults
   */
  public static <C> ExecutorBuilder<C> builder(Device<C> device) {
    return new ExecutorBuilder<>(device);
  }

  /**
   * Opens a queue on the hardware queue that has the fewest. See {@link QueueBuilder#open}.
   *
   * @param name what messages call it
   * @return the open queue
   * @throws IllegalStateException as {@link QueueBuilder#open} does
   */
  public SoftwareQueue<C> newQueue(String name) {
    return queue(name).open();
  }

  /**
   * Opens a queue on the given hardware queue. See {@link QueueBuilder#open}.
   *
   * @param name what messages call it
   * @param hardwareQueue the hardware queue's index, from 0
   * @return the open queue
   * @throws IllegalArgumentException if there is no such hardware queue
   * @throws IllegalStateException as {@link QueueBuilder#open} does
   */
  public SoftwareQueue<C> newQueue(String name, int hardwareQueue) {
    return queue(name).hardwareQueue(hardwareQueue).open();
  }

  /**
   * Begins the options of a queue. The name appears in messages, and need not be unique.
   *
   * @param name what messages call it
   * @return a builder with the defaults
   */
  public QueueBuilder<C> queue(String name) {
    return new QueueBuilder<>(engine, name, modes);
  }

  /**
   * Fences every unfinished queue, and blocks until all that work has completed. Work that is added
   * later is not waited for.
   *
   * @throws CommandFailedException if any of it failed, with further failures suppressed, or if the
   *     executor was aborted or its device lost
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws IllegalStateException on a worker or device thread, or in a callback of one of its
   *     queues
   */
  public void synchronize() throws InterruptedException {
    StackSpace.require();
    engine.synchronize(Deadline.NEVER);
  }

  /**
   * Like {@link #synchronize()}, with a timeout.
   *
   * @param timeout the longest to wait
   * @return true if the work has succeeded, or false if the time ran out
   * @throws InterruptedException if the thread is interrupted, before or while it waits
   * @throws CommandFailedException if any of that work failed
   * @throws IllegalStateException with a positive timeout, where the call without one is refused
   */
  public boolean synchronize(Duration timeout) throws InterruptedException {
    StackSpace.require();
    return engine.synchronize(Deadline.after(timeout));
  }

  /**
   * Starts a checkpoint, which must be renewed within each period or the rescue hook runs.
   *
   * @param name what messages call it
   * @param period the longest time between two renewals
   * @return the checkpoint, whose first period has begun
   * @throws IllegalArgumentException if the period is less than a millisecond
   * @throws IllegalStateException if the executor has no {@link ExecutorBuilder#rescue} hook, or
   *     takes no more work
   */
  public Checkpoint checkpoint(String name, Duration period) {
    StackSpace.require();
    return new Checkpoint(
        engine.openLease(requireNonNull(name, "name is null"), Periods.toNanos("period", period)));
  }

  /**
   * Describes every unfinished queue, what each waits for, and any cycle of waits. With a watchdog
   * it also names the running commands. It stops no queue and works on any thread, also after a
   * close. The text is for people, and may change.
   *
   * @return the text
   */
  public String dump() {
    return engine.dump();
  }

  /**
   * {@return the {@link SoftwareQueue#stats} of each queue that is open or still has work, in the
   * order opened} Never blocks.
   */
  public List<QueueStats> stats() {
    return engine.queues().stream().map(queue -> new QueueStats(queue.state)).toList();
  }

  /**
   * {@return the totals of all its queues, closed ones included, and of its keyed executors, which
   * only rise} It takes time in step with the open queues, and the lock of each keyed executor
   * briefly.
   */
  public Totals totals() {
    return new Totals(engine.sums());
  }

  /**
   * {@return whether the executor takes work: it is not closed, draining or aborted, and still has
   * its device}
   */
  public boolean isHealthy() {
    return engine.isHealthy();
  }

  /** {@return why the device was lost or a thread of the executor died, if that has happened} */
  public Optional<Throwable> lossCause() {
    return Optional.ofNullable(engine.lossCause());
  }

  /**
   * Refuses further work, fails every incomplete event at once, and asks the device to end its
   * running commands. It does not wait for them: {@link Event#settled} tells when they have ended.
   * The device is closed after that. Failures that nobody has observed are logged at once.
   *
   * @return the accepted commands that the device had not begun, which never run; queue by queue in
   *     the order opened. A device begins very short commands a few at a time.
   */
  public List<C> abort() {
    StackSpace.require();
    return ServiceTask.unwrap(engine.abort());
  }

  /**
   * Refuses further work, waits for all that was accepted and for any rescue, ends the threads and
   * closes the device. It also waits for its events' futures and the continuations that they run,
   * unless it is called from one of those. Once nothing has moved for the {@link
   * ExecutorBuilder#closeGracePeriod}, it fails the waits on timelines that no queue is going to
   * signal, and throws that. An interrupt does not end the wait, and its flag is kept. It does not
   * wait for a running command whose events an abort, a lost device or the watchdog has failed.
   *
   * @throws CommandFailedException for a failure that nobody has observed, with others suppressed
   * @throws IllegalStateException on a worker or device thread, in a callback of one of its queues,
   *     or if the device fails to close
   */
  @Override
  public void close() {
    StackSpace.require();
    engine.close(Deadline.NEVER);
  }

  /**
   * Like {@link #close()}, but waits for timelines too, and aborts when the time runs out. So it
   * returns even if a command is stuck for good, though that one's thread keeps the JVM alive. The
   * device is closed only once that command has ended. A later {@link #abort} returns the commands
   * that never ran.
   *
   * @param timeout the longest to wait
   * @return false if it had to abort, or a future or continuation was still unfinished
   * @throws CommandFailedException as {@link #close()} does
   * @throws IllegalStateException as {@link #close()} does
   */
  public boolean close(Duration timeout) {
    StackSpace.require();
    return engine.close(Deadline.after(timeout));
  }

  /**
   * Lets a pipeline run dry, and then closes. From now on a call that adds work or opens a queue is
   * refused with an {@link IllegalStateException}, unless it comes from this executor's commands,
   * its callbacks, or the continuations of its futures, the {@code Async} ones included, and those
   * that also wait for a stage of yours. Once all of those have ended and the stopped scopes have
   * closed their resources, or the time has run out, this does as {@link #close(Duration)} does
   * with the time that is left.
   *
   * <p>The stream of an existing {@link QueueSubscriber} is accepted work, whichever threads
   * deliver it. This waits until each has ended or is silent. Silent means that no work has come
   * for the {@link ExecutorBuilder#closeGracePeriod} or half of the time that is left. The shorter
   * counts, but at least a second. A stream that is neither is cut short after nine tenths of the
   * timeout, or earlier if its last items each took longer than is left.
   *
   * @param timeout the longest to wait in all
   * @return false if the time ran out, the executor was aborted, or a stream that was open during
   *     the drain did not complete
   * @throws CommandFailedException as {@link #close()} does
   * @throws IllegalStateException as {@link #close()} does, and in a continuation of its futures
   *     that is not {@code Async}
   */
  public boolean drain(Duration timeout) {
    StackSpace.require();
    return engine.drain(Deadline.after(timeout));
  }

  @Override
  public String toString() {
    return "WorkExecutor[" + engine + "]";
  }

  Engine<C> engine() {
    return engine;
  }
}
