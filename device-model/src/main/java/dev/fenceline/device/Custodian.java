package dev.fenceline.device;

/**
 * Keeps what commands use alive, from their {@code enqueue} until they are over. A command is held
 * once for each time that it is enqueued. Any thread may make these calls, also after the device
 * has closed, and they must not wait.
 *
 * @param <C> the device's command type
 */
public interface Custodian<C> {
  /**
   * Called on the enqueuing thread, before the command is added. If it throws, it must hold
   * nothing: the command is refused with that exception, and its queue stays sound.
   *
   * @param command the command concerned
   */
  void hold(C command);

  /**
   * Ends one hold, on a command that no batch has given out or will. The device ends the holds of
   * those that it takes. After an abort this may not be called, so {@link Device#close} must end
   * all that remain.
   *
   * @param command the command concerned
   */
  void drop(C command);
}
