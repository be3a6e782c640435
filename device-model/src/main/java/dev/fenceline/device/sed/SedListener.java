package dev.fenceline.device.sed;

/**
 * Is told what becomes of each output: exactly one of fired, replaced and dropped. Calls never
 * overlap, and must be brief. Behind an executor they come on a worker or on the thread that steps
 * time, before any event that covers the output completes, and blocking calls are refused in them.
 *
 * <p>An exception from here changes no outcome. A {@link Sed} throws it once the call that it was
 * in is done, and a {@link SedDevice} logs it.
 */
@FunctionalInterface
public interface SedListener {
  /**
   * The output will never fire.
   *
   * @param fault which output, and why
   */
  void dropped(SedFault fault);

  /**
   * The output is about to be placed or dropped. It underflows if its slack is zero or less.
   *
   * @param output the output concerned
   * @param slack its time to spare, in machine units
   */
  default void submitted(Output output, long slack) {}

  /**
   * Follows {@link #submitted} if the slack is under {@link SedConfig#withSlackWarning}.
   *
   * @param output the output concerned
   * @param slack its time to spare, in machine units
   */
  default void slackLow(Output output, long slack) {}

  /**
   * The output has entered a lane.
   *
   * @param output the output concerned
   * @param lane a lane's index, from 0
   */
  default void placed(Output output, int lane) {}

  /**
   * The output has left the dispatcher, for the time given by {@link SedConfig#timeOf}.
   *
   * @param output the output concerned
   * @param time in machine units
   */
  default void fired(Output output, long time) {}

  /**
   * A later output for the same channel, timestamp and address took its place. That is no fault.
   *
   * @param output the output concerned
   * @param replacement the later output
   */
  default void replaced(Output output, Output replacement) {}
}
