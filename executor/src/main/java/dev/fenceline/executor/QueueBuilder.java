package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueSettings;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.trace.LatencyHistogram;
import dev.fenceline.queues.Histograms;
import dev.fenceline.queues.Text;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The options of a software queue, from {@link WorkExecutor#queue}. For one thread at a time. A
 * value out of range is refused with an {@link IllegalArgumentException}.
 *
 * <p>No method blocks, except that {@link #open} takes a lock briefly.
 *
 * @param <C> the device's command type
 */
public final class QueueBuilder<C> {
  private static final int MAX_CAPACITY = 1 << 24;

  private final Engine<C> engine;
  private final String name;
  private int hardwareQueue = QueueSettings.LEAST_USED;
  private int capacity = 4096;
  private int maxInFlight = 1024;
  private long intervalNanos;
  private ErrorPolicy errorPolicy = ErrorPolicy.failFast();
  private final EnumSet<Mode> modes;

  QueueBuilder(Engine<C> engine, String name, EnumSet<Mode> defaults) {
    this.modes = defaults.clone();
    this.engine = engine;
    this.name = requireNonNull(name, "name is null");
  }

  /**
   * The hardware queue to run on, from 0. By default, the one with the fewest open queues.
   *
   * @param index the hardware queue's index, from 0
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public QueueBuilder<C> hardwareQueue(int index) {
    hardwareQueue = inRange("hardwareQueue", index, 0, engine.hardwareQueues() - 1);
    return this;
  }

  /**
   * Lets the queue run on whichever thread of a host device is free, one slice at a time, and by
   * preference on its last one. Its commands still run in order, and each sees what the one before
   * did. It is outside all claims to precedence: its {@link SoftwareQueue#fence} only records, and
   * no other queue's fence holds it back. It keeps off the hardware queue of an exclusive queue.
   * This replaces an earlier {@link #hardwareQueue}, and the reverse.
   *
   * @return this builder
   * @throws UnsupportedOperationException if the device takes work ahead, as a driver does
   */
  public QueueBuilder<C> anyHardwareQueue() {
    engine.requireHostThreads("queue " + Text.quote(name));
    hardwareQueue = QueueSettings.MOVING;
    return this;
  }

  /**
   * How many unfinished commands, waits, signals, callbacks and timed events the queue holds: 1 to
   * 16,777,216, by default 4,096. An output that a timed device has accepted no longer counts.
   *
   * @param slots the number of entries
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public QueueBuilder<C> capacity(int slots) {
    capacity = inRange("capacity", slots, 1, MAX_CAPACITY);
    return this;
  }

  /**
   * The most commands that the queue has on the device: 1 to 16,777,216, by default 1,024. Within
   * that it keeps to about 100 µs of work, or on a host device gives way to other queues between
   * commands. An exclusive queue has no such limit, and neither has one on a timed device.
   *
   * @param commands the number of commands
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public QueueBuilder<C> maxInFlight(int commands) {
    maxInFlight = inRange("maxInFlight", commands, 1, MAX_CAPACITY);
    return this;
  }

  /**
   * Gives the queue its hardware queue to itself, until it has closed and drained. Its waits on
   * other hardware queues then go to the device, where the device supports that.
   *
   * @return this builder
   */
  public QueueBuilder<C> exclusive() {
    return with(Mode.EXCLUSIVE);
  }

  /**
   * Lets any thread add to the queue. Each thread's order is kept, and so is the order of calls
   * that do not overlap. Adding is then lock-free rather than wait-free. Each thread whose work a
   * failure skips is told of it once, even after another's reset.
   *
   * @return this builder
   */
  public QueueBuilder<C> shared() {
    return with(Mode.SHARED);
  }

  /**
   * How the queue ranks on its hardware queue. By default, {@link Priority#NORMAL}.
   *
   * @param priority its rank
   * @return this builder
   */
  public QueueBuilder<C> priority(Priority priority) {
    if (requireNonNull(priority, "priority is null") == Priority.HIGH) {
      return with(Mode.HIGH_PRIORITY);
    }
    modes.remove(Mode.HIGH_PRIORITY);
    return this;
  }

  /**
   * What a failure of the queue's own work does. By default, {@link ErrorPolicy#failFast}.
   *
   * @param policy the policy to use
   * @return this builder
   */
  public QueueBuilder<C> errorPolicy(ErrorPolicy policy) {
    errorPolicy = requireNonNull(policy, "policy is null");
    return this;
  }

  /**
   * For debugging: each call that adds to the queue finishes that work, through interrupts, and
   * throws its failure. A call does not wait if it is behind an unmet wait, or a callback that its
   * executor has not begun within a second, since the caller may be the one to end those, or if it
   * is made on a worker or device thread. On a timed device it waits as {@link
   * SoftwareQueue#awaitConsumed()} does.
   *
   * @return this builder
   */
  public QueueBuilder<C> synchronous() {
    return with(Mode.SYNCHRONOUS);
  }

  /**
   * For debugging: takes the stack of each call that adds to the queue. A failure or a stall then
   * names the line responsible, and a {@link CommandFailedException} has the whole stack as a
   * suppressed exception.
   *
   * @return this builder
   */
  public QueueBuilder<C> recordEnqueueSites() {
    return with(Mode.RECORDS_SITES);
  }

  /**
   * Keeps the histograms for {@link SoftwareQueue#latency}. They take 105 KiB, or 355 KiB once all
   * have been read, and 8 bytes for each slot.
   *
   * @return this builder
   */
  public QueueBuilder<C> recordLatencies() {
    return recordLatencies(0);
  }

  /**
   * Like {@link #recordLatencies()}, for a producer that means to enqueue once in each interval, of
   * a nanosecond to a day. When it is held up for longer, the samples that it then omits are added,
   * as HdrHistogram corrects for coordinated omission.
   *
   * @param interval the time that the producer means to leave between two calls
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public QueueBuilder<C> recordLatencies(Duration interval) {
    long nanos = TimeUnit.NANOSECONDS.convert(requireNonNull(interval, "interval is null"));
    if (nanos < 1 || nanos > LatencyHistogram.LONGEST) {
      throw new IllegalArgumentException(
          "queue %s cannot have the interval %s: use a nanosecond to a day"
              .formatted(Text.quote(name), interval));
    }
    return recordLatencies(nanos);
  }

  /**
   * Opens a queue with these options.
   *
   * @return the open queue
   * @throws IllegalStateException if the executor is closed or its device is lost, or if the queue
   *     would share a hardware queue where one of the two is exclusive; for work that moves, one
   *     hardware queue must be left that has no exclusive queue
   */
  public SoftwareQueue<C> open() {
    StackSpace.require();
    return new SoftwareQueue<>(
        engine,
        engine.open(
            new QueueSettings(
                name,
                hardwareQueue,
                capacity,
                maxInFlight,
                errorPolicy.policy,
                intervalNanos,
                modes.isEmpty() ? Set.of() : modes.clone())));
  }

  private QueueBuilder<C> with(Mode mode) {
    modes.add(mode);
    return this;
  }

  private int inRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "queue %s cannot have %s %d: use %d to %d"
              .formatted(Text.quote(name), option, value, least, most));
    }
    return value;
  }

  private QueueBuilder<C> recordLatencies(long nanos) {
    Histograms.require(QueueBuilder.class, "recordLatencies()");
    intervalNanos = nanos;
    return with(Mode.RECORDS_LATENCIES);
  }
}
