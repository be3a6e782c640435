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
  /** The fixture for a device whose commands are {@link Runnable}s. */
  static Fixture<Runnable> ofRunnables(Device<Runnable> device) {
    return new RunnableFixture(requireNonNull(device, "device is null"));
  }

  /**
   * The device, not yet started. The kit starts and closes it. Two hardware queues allow all tests.
   */
  Device<C> device();

  /** A command that adds a number to {@link #marks} as it runs. A test makes up to 2,000. */
  C marking(int number);

  /**
   * A copy of the numbers so far, in the order run. It includes every command that has finished.
   */
  List<Integer> marks();

  /** A command that does not finish until {@link #release}. A test makes at most one. */
  C holding();

  /** Lets the holding command finish, whether it has begun or not. May be called again. */
  void release();

  /** A command that fails, and may lose the device. A test makes at most one. */
  C failing();

  /** Called over and over while the kit waits. A device whose time is stepped moves it here. */
  default void advance() {}

  /** How long the kit waits for something that must happen: ten seconds, and at most a minute. */
  default Duration patience() {
    return Duration.ofSeconds(10);
  }

  /** Frees what the commands used. Called last, after the device has closed. */
  @Override
  default void close() {}
}
