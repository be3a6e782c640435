package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

/**
 * A dispatcher as a plain object, for one thread at a time. Its clock starts at 0 and moves only
 * when told. The listener learns every outcome, and may call only the methods that change nothing.
 *
 * <p>An output fires as the clock enters its coarse cycle.
 *
 * <p>No method blocks: a wait moves the clock.
 */
public final class Sed {
  private final Gateware gateware;
  private boolean inCall;

  Sed(SedConfig config, SedListener listener, long start) {
    gateware = new Gateware(config, new Reporter(config, listener, /* logs= */ false), start);
  }

  /**
   * Makes a dispatcher with empty lanes.
   *
   * @param config the dispatcher's channels and options
   * @param listener is told each output's outcome
   * @return the dispatcher, at time 0
   */
  public static Sed of(SedConfig config, SedListener listener) {
    return new Sed(config, listener, 0);
  }

  /**
   * Places an output in a lane, or drops it. A placement allocates nothing.
   *
   * @param output the next in order
   * @return false, with nothing changed, if its lane is full
   * @throws IllegalArgumentException if the channel is unknown
   * @throws IllegalStateException inside a listener or an arbiter
   */
  public boolean trySubmit(Output output) {
    requireNonNull(output, "output is null");
    enter();
    try {
      return gateware.trySubmit(output, Submitter.NONE, 0);
    } finally {
      leave();
    }
  }

  /**
   * Like {@link #trySubmit}, but while the lane is full time passes, as for a blocked processor.
   *
   * @param output the next in order
   * @throws IllegalArgumentException if the channel is unknown
   * @throws IllegalStateException inside a listener or an arbiter
   */
  public void submit(Output output) {
    requireNonNull(output, "output is null");
    enter();
    try {
      while (!gateware.trySubmit(output, Submitter.NONE, 0)) {
        gateware.stepToward(Time.CLOCK_LIMIT);
      }
    } finally {
      leave();
    }
  }

  /**
   * Moves the clock forward, at most to 2^61, and fires what comes due.
   *
   * @param time in machine units
   * @throws IllegalArgumentException if that goes back, or too far
   * @throws IllegalStateException inside a listener or an arbiter
   */
  public void advanceTo(long time) {
    Time.requireAhead(now(), time);
    enter();
    try {
      while (gateware.stepToward(time)) {}
    } finally {
      leave();
    }
  }

  /**
   * Like {@link #advanceTo}, from the present time.
   *
   * @param units a time in machine units
   * @throws IllegalArgumentException if that goes back, or too far
   * @throws IllegalStateException inside a listener or an arbiter
   */
  public void advanceBy(long units) {
    advanceTo(Time.after(now(), units));
  }

  /**
   * Moves the clock forward until the lanes are empty.
   *
   * @throws IllegalStateException inside a listener or an arbiter
   */
  public void runToEnd() {
    enter();
    try {
      while (gateware.pending() > 0) {
        gateware.stepToward(Time.CLOCK_LIMIT);
      }
    } finally {
      leave();
    }
  }

  /**
   * Drops every output in the lanes as flushed, and makes lane 0 current. The clock keeps its time.
   *
   * @throws IllegalStateException inside a listener or an arbiter
   */
  public void reset() {
    enter();
    try {
      gateware.reset();
    } finally {
      leave();
    }
  }

  /** {@return the clock, in machine units} */
  public long now() {
    return gateware.now();
  }

  /** {@return how many outputs are in the lanes} */
  public int pending() {
    return gateware.pending();
  }

  /** {@return the slack of all outputs so far} */
  public Slack slack() {
    return gateware.reporter.slack.snapshot();
  }

  @Override
  public String toString() {
    return "Sed[at " + now() + ", " + pending() + " pending]";
  }

  private void enter() {
    if (inCall) {
      throw new IllegalStateException(
          "a listener or an arbiter cannot change its dispatcher: do that once the call has returned");
    }
    inCall = true;
  }

  private void leave() {
    inCall = false;
    gateware.reporter.rethrow();
  }
}
