package dev.fenceline.device.kit;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Device;
import java.time.Duration;
import java.util.List;

/**
 * One device under test, and three kinds of command for it. The kit calls these methods from any
 * thread, and also from within the device's calls to a batch.
 *
 * @param <C> the device's command type
 */
public interface Fixture<C> extends AutoCloseable {
  /**
   * The fixture for a device whose commands are {@link Runnable}s.
   *
   * @param device one that has not been started
   * @return the fixture
   */
  static Fixture<Runnable> ofRunnables(Device<Runnable> device) {
    return new RunnableFixture(requireNonNull(device, "device is null"));
  }

  /**
   * {@return the device, not yet started} The kit starts and closes it. Two hardware queues allow
   * all tests.
   */
  Device<C> device();

  /**
   * {@return a command that adds a number to {@link #marks} as it runs} A test makes up to 2,000.
   *
   * @param number what it adds
   */
  C marking(int number);

  /**
   * {@return a copy of the numbers so far, in the order run} It includes every command that has
   * finished.
   */
  List<Integer> marks();

  /** {@return a command that does not finish until {@link #release}} A test makes at most one. */
  C holding();

  /** Lets the holding command finish, whether it has begun or not. May be called again. */
  void release();

  /** {@return a command that fails, and may lose the device} A test makes at most one. */
  C failing();

  /** Called over and over while the kit waits. A device whose time is stepped moves it here. */
  default void advance() {}

  /**
   * {@return how long the kit waits for something that must happen: ten seconds, and at most a
   * minute}
   */
  default Duration patience() {
    return Duration.ofSeconds(10);
  }

  /** Frees what the commands used. Called last, after the device has closed. */
  @Override
  default void close() {}
}
