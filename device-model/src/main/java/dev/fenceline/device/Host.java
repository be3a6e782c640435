package dev.fenceline.device;

import java.util.function.BooleanSupplier;

/** The executor, as a device sees it. Any thread may call it, even a driver's callback. */
public interface Host {
  /**
   * Makes an unstarted thread for the device. Blocking calls into the executor are refused on it,
   * and if its task throws the device is lost.
   *
   * @param role ends the thread's default name, as in {@code device-0}
   */
  Thread newThread(String role, Runnable task);

  /** What the device's threads should do when they have no work. */
  IdlePolicy idlePolicy();

  /** Has a worker poll a hardware queue and offer it work. Never blocks. */
  void wake(int hardwareQueue);

  /**
   * Lends the calling thread to dispatch for a hardware queue, whose methods may be called before
   * this returns. Never blocks. Only for a device with {@link Trait#SELF_DISPATCH}.
   *
   * @return nanoseconds to leave before the next call, once the offered batches have run, or {@link
   *     HardwareQueue#NEVER} if a {@link HardwareQueue#summon} will say when
   */
  long assist(int hardwareQueue);

  /**
   * Whether to cut short the delay that {@link #assist} returned. It is a hint, cheap enough to
   * spin on. A device that never asks starts some commands up to that delay later.
   */
  default boolean isAssistDue(int hardwareQueue) {
    return false;
  }

  /**
   * Lets a user's thread work on a {@link Trait#TIMED} device, as the only caller of one hardware
   * queue. It blocks until that is free, and then runs the move until it returns false. Before and
   * after each move, this thread offers everything that has been enqueued and is not held. An
   * exception from the move loses the device.
   *
   * @return false if the executor has stopped calling the device, and so ended the moves early
   * @throws IllegalStateException on a worker or device thread, or inside a move
   */
  boolean step(int hardwareQueue, BooleanSupplier move);

  /** Fails every queue for good. The executor then aborts and closes the device. */
  void lost(Throwable cause);
}
