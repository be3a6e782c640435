package dev.fenceline.device;

import java.util.function.BooleanSupplier;

/**
 * The executor, as a device sees it. Any thread may call it, even a driver's callback.
 *
 * <p>Only {@link #step} blocks, and {@link #runTurn} for as long as its commands run.
 */
public interface Host {
  /**
   * Makes an unstarted thread for the device. Blocking calls into the executor are refused on it,
   * and if its task throws the device is lost.
   *
   * @param role ends the thread's default name, as in {@code device-0}
   * @param task what to run
   * @return the thread
   */
  Thread newThread(String role, Runnable task);

  /** {@return what the device's threads should do when they have no work} */
  IdlePolicy idlePolicy();

  /**
   * Has a worker poll a hardware queue and offer it work. Never blocks.
   *
   * @param hardwareQueue the hardware queue's index, from 0
   */
  void wake(int hardwareQueue);

  /**
   * Lets a user's thread work on a {@link Trait#TIMED} device, as the only caller of one hardware
   * queue. It blocks until that is free, and then runs the move until it returns false. Before and
   * after each move, this thread offers everything that has been enqueued and is not held. An
   * exception from the move loses the device.
   *
   * @param hardwareQueue the hardware queue's index, from 0
   * @param move does one step, and returns whether to go on
   * @return false if the executor has stopped calling the device, and so ended the moves early
   * @throws IllegalStateException on a worker or device thread, or inside a move
   */
  boolean step(int hardwareQueue, BooleanSupplier move);

  /**
   * For a device that {@link Trait#BRINGS_THREADS}: gives one software queue a turn on the calling
   * thread, which one thread at a time may do for each hardware queue. The turn's batch is offered
   * inside this call. If work waits long for the first such call, a thread of the executor's runs
   * it until that call comes.
   *
   * @param hardwareQueue the hardware queue's index, from 0
   * @return false if there was nothing to do, or the executor no longer needs this thread
   * @throws IllegalStateException if another such call is in progress
   */
  default boolean runTurn(int hardwareQueue) {
    throw new UnsupportedOperationException("this host takes no device that brings its threads");
  }

  /**
   * For such a device, whose thread will run no more turns. The executor starts one in its place,
   * unless it has ended.
   *
   * @param hardwareQueue the hardware queue's index, from 0
   */
  default void handBack(int hardwareQueue) {
    throw new UnsupportedOperationException("this host takes no device that brings its threads");
  }

  /**
   * Fails every queue for good. The executor then aborts and closes the device.
   *
   * @param cause what went wrong
   */
  void lost(Throwable cause);
}
