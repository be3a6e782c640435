package dev.fenceline.device;

import dev.fenceline.device.clock.ClockDomain;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Something that runs commands on a few hardware queues. One executor starts it, owns it and closes
 * it.
 *
 * @param <C> the type of its commands
 */
public interface Device<C> extends AutoCloseable {
  /** {@return how many hardware queues {@link #start} will return: at least one} */
  int queueCount();

  /** {@return what the executor may rely on} The same at each call, also before {@link #start}. */
  Set<Trait> traits();

  /**
   * {@return the clock that its hardware queues share, the same at each call} Without one, timed
   * events are refused.
   */
  default Optional<ClockDomain> clock() {
    return Optional.empty();
  }

  /**
   * {@return why one hardware queue cannot read that clock, with the remedy, or empty if it can}
   * Timed events are refused there with this text. Any thread may call this.
   *
   * @param hardwareQueue the hardware queue's index, from 0
   */
  default Optional<String> whyUntimed(int hardwareQueue) {
    return Optional.empty();
  }

  /**
   * Reads that clock, in nanoseconds, for a device that is not {@link Trait#IN_ORDER} and so cannot
   * stamp a batch. The executor calls it once it learns that the work before a timed event has
   * ended. Any thread may call this, also after {@link #close}. It never blocks.
   *
   * @return the reading
   */
  default long readClock() {
    throw new UnsupportedOperationException(
        "a device with a clock and without IN_ORDER must implement readClock()");
  }

  /**
   * For a device whose commands use things that a user can close. Read once, before {@link #start}.
   *
   * @return the custodian, or empty if it needs none
   */
  default Optional<Custodian<C>> custodian() {
    return Optional.empty();
  }

  /**
   * Starts the device and returns its hardware queues. If this throws, the device has released
   * whatever the call acquired, and the executor will not close it.
   *
   * @param host the executor's side
   * @return as many as {@link #queueCount}
   */
  List<HardwareQueue<C>> start(Host host);

  /**
   * Asks running commands to end early and lets device waits go, as far as the device can. It must
   * release a call that is waiting for a poll, since polls end at one that throws. By now the
   * batches give out no more than the few commands that they had reserved, and the device may leave
   * those too. It is called at most once, on any thread, possibly during or after {@link #close}.
   * It never blocks.
   */
  void abort();

  /**
   * Waits until no command can run any more, then releases the device. The executor calls it once,
   * on a thread that is attached unless the threads failed to start, after its last {@code offer},
   * {@code flush} and {@code poll}. Batches that are still open then are over, and the device must
   * not touch them again.
   */
  @Override
  void close();
}
