package dev.fenceline.executor.core;

/**
 * Puts off each wait for one dispatch, while the device's thread watches the source itself. Most
 * sources in a chain settle by then. Otherwise the source's thread would have to tidy this
 * scheduler, and move all its state from core to core at every hop.
 *
 * <p>Only for a queue that has a device thread to itself. That thread can be kept from the next
 * dispatch only by a command before the wait, which the commands behind it need anyway. A signal
 * does not, since it must fail as soon as the source does, so a wait with a step behind it is never
 * put off. For the token's holder only.
 */
final class Deferral {
  /** The longest that the thread watches. */
  static final long NANOS = 10_000;

  private long position = -1;

  /** How many dispatches have met the wait there, up to two. */
  private int dispatches;

  /** Whether to leave an unmet wait alone for now. Only a second dispatch ends that. */
  boolean defers(long waitPosition, boolean isDispatch) {
    if (waitPosition != position) {
      position = waitPosition;
      dispatches = 0;
    }
    if (isDispatch && dispatches < 2) {
      dispatches++;
    }
    return dispatches < 2;
  }
}
