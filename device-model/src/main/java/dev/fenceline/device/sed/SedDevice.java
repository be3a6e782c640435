package dev.fenceline.device.sed;

import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A dispatcher as a device, with one hardware queue and no thread. The methods of {@link Device}
 * are its executor's, and any thread may call the others.
 *
 * <p>Each dropped output fails its own software queue, under that queue's error policy, with a
 * {@link SedFault} as the cause. An event completes once its outputs have fired. A full lane holds
 * back only the queue that needs it.
 *
 * <p>The calls that move time, {@link #reset} and {@link #slack} first submit all that has been
 * enqueued and is not held by a wait, a signal or a callback. They block briefly, so they throw
 * {@link IllegalStateException} on a worker, and in a listener or an error handler.
 */
public final class SedDevice implements Device<Output> {
  private static final SedListener NO_LISTENER = fault -> {};

  private static final AtomicLong SERIALS = new AtomicLong();

  private final SedConfig config;
  private final ClockDomain domain;
  private final SedQueue queue;
  private final boolean stepped;

  /** Set once, by the thread that starts the device. */
  private final AtomicReference<@Nullable Host> host = new AtomicReference<>();

  SedDevice(SedConfig config, SedListener listener, @Nullable WallClock clock) {
    this.config = config;
    this.queue = new SedQueue(config, listener, clock);
    this.stepped = clock == null;
    this.domain =
        config
            .clock()
            .newDomain("sed-" + SERIALS.incrementAndGet(), clock != null && clock.isLifeSpeed());
  }

  /**
   * A device whose clock stands at 0 until it is advanced, or until a close runs it forward. A
   * synchronize waits for another thread to do that.
   *
   * @param config the dispatcher's channels and options
   * @return a device for one executor
   */
  public static SedDevice stepped(SedConfig config) {
    return stepped(config, NO_LISTENER);
  }

  /**
   * Like {@link #stepped(SedConfig)}, with a listener such as a {@link Recording}.
   *
   * @param config the dispatcher's channels and options
   * @param listener is told each output's outcome
   * @return a device for one executor
   */
  public static SedDevice stepped(SedConfig config, SedListener listener) {
    return new SedDevice(config, listener, null);
  }

  /**
   * A device whose clock follows {@link System#nanoTime}, from 0 at this call.
   *
   * @param config the dispatcher's channels and options
   * @param rate machine units in a nanosecond, from 1e-9 to 1e9: 1 is life speed
   * @return a device for one executor
   * @throws IllegalArgumentException if the rate is out of range
   */
  public static SedDevice realTime(SedConfig config, double rate) {
    return realTime(config, rate, NO_LISTENER);
  }

  /**
   * Like {@link #realTime(SedConfig, double)}, with a listener such as a {@link Recording}.
   *
   * @param config the dispatcher's channels and options
   * @param rate machine units in a nanosecond, from 1e-9 to 1e9
   * @param listener is told each output's outcome
   * @return a device for one executor
   * @throws IllegalArgumentException if the rate is out of range
   */
  public static SedDevice realTime(SedConfig config, double rate, SedListener listener) {
    return new SedDevice(config, listener, new WallClock(System::nanoTime, rate));
  }

  /** {@return the clock, in machine units} Never blocks. */
  public long now() {
    return queue.now();
  }

  /**
   * Moves a stepped clock forward, at most to 2^61, and returns once all that is due has fired.
   * Work that an output releases is submitted in that output's cycle. Time does not wait for a
   * callback.
   *
   * @param time in machine units
   * @throws IllegalStateException if the clock is not stepped, or the device is not running
   * @throws IllegalArgumentException if that goes back, or too far
   */
  public void advanceTo(long time) {
    requireStepped();
    Time.requireAhead(now(), time);
    advance(() -> queue.stepToward(time));
  }

  /**
   * Like {@link #advanceTo}, from the time at this call.
   *
   * @param units a time in machine units
   * @throws IllegalArgumentException if that goes back, or too far
   * @throws IllegalStateException as {@link #advanceTo} does
   */
  public void advanceBy(long units) {
    advanceTo(Time.after(now(), units));
  }

  /**
   * Like {@link #advanceTo}, as far as the last output that can be submitted.
   *
   * @throws IllegalStateException as {@link #advanceTo} does
   */
  public void runToEnd() {
    requireStepped();
    advance(queue::skipAhead);
  }

  /**
   * Drops as {@link SedFault.Kind#FLUSHED} every output that is in a lane or held back by one, and
   * makes lane 0 current. The clock keeps its time. A queue that fails by this needs its own reset.
   */
  public void reset() {
    once(queue::reset);
  }

  /** {@return the slack of all outputs so far} This also works after the device has closed. */
  public Slack slack() {
    AtomicReference<@Nullable Slack> read = new AtomicReference<>();
    once(() -> read.set(queue.slack()));
    Slack slack = read.get();
    // With no reading, the executor has not started or has ended, so no thread is submitting.
    return slack != null ? slack : queue.slack();
  }

  @Override
  public int queueCount() {
    return 1;
  }

  @Override
  public Set<Trait> traits() {
    return stepped ? Set.of(Trait.TIMED, Trait.STEPPED) : Set.of(Trait.TIMED);
  }

  /**
   * It counts a machine unit as a nanosecond, and is simulated unless it runs at the speed of real
   * time.
   */
  @Override
  public Optional<ClockDomain> clock() {
    return Optional.of(domain);
  }

  @Override
  public long readClock() {
    return config.readingAt(now());
  }

  @Override
  public List<HardwareQueue<Output>> start(Host executor) {
    if (!host.compareAndSet(null, executor)) {
      throw new IllegalStateException("this device already belongs to an executor: make another");
    }
    return List.of(queue);
  }

  /** Nothing fires from now on. The listener learns of what is left as the device closes. */
  @Override
  public void abort() {
    queue.abort();
  }

  /** The executor calls this. It has waited for the outputs, unless it was aborted. */
  @Override
  public void close() {
    queue.abort();
    queue.reset();
  }

  @Override
  public String toString() {
    return "SedDevice[" + config + (stepped ? ", stepped]" : ", real time]");
  }

  private void requireStepped() {
    if (!stepped) {
      throw new IllegalStateException(
          "this device follows a real clock: to move time by hand, use SedDevice.stepped");
    }
  }

  private void advance(BooleanSupplier move) {
    Host executor = host.get();
    if (executor == null || !executor.step(0, move) || queue.isAborted()) {
      throw new IllegalStateException(
          "time moves only while the device is running: give it to an executor, and keep that open");
    }
  }

  private void once(Runnable action) {
    Host executor = host.get();
    if (executor != null) {
      executor.step(
          0,
          () -> {
            action.run();
            return false;
          });
    }
  }
}
