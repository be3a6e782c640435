package dev.fenceline.device.sed;

import java.util.HashMap;
import java.util.Map;

/**
 * The dispatcher's rules, with no thread and no clock of its own.
 *
 * <pre>
 *   submit --&gt; late? --&gt; arbiter --&gt; lanes --&gt; (cycle is due) --&gt; channels --&gt; fired
 *              underflow  sequence error                           replaced, collision, busy
 * </pre>
 *
 * <p>Submitting and firing never overlap. So an output is either placed before its cycle fires, or
 * finds that cycle past and underflows: none can be left behind in a lane.
 */
final class Gateware {
  final Reporter reporter;
  private final SedConfig config;
  private final LaneBank bank;
  private final Map<String, ChannelState> channelStates = new HashMap<>();

  /** The outputs of the cycle that is firing: at most one from each lane. */
  private final Slot[] firing;

  private long now;

  Gateware(SedConfig config, Reporter reporter, long start) {
    this.config = config;
    this.reporter = reporter;
    this.bank = new LaneBank(config);
    this.firing = new Slot[config.lanes()];
    this.now = start;
    config
        .channels()
        .forEach(channel -> channelStates.put(channel.name(), new ChannelState(channel)));
  }

  long now() {
    return now;
  }

  int pending() {
    return bank.pending();
  }

  /** When the next cycle with an output begins, or {@link Time#NEVER}. */
  long nextDue() {
    return bank.pending() == 0 ? Time.NEVER : Time.startOf(bank.nextCycle());
  }

  /**
   * Places or drops an output. If its lane is full this returns false, and if its channel or the
   * arbiter is at fault it throws; either way nothing has changed.
   */
  boolean trySubmit(Output output, Submitter submitter, int index) {
    ChannelState channelState = channelStates.get(output.channel());
    if (channelState == null) {
      throw config.unknown(output.channel());
    }
    long cycle = channelState.channel.cycleOf(output);
    long slack = config.deadlineOf(cycle) - now;
    if (slack <= 0) {
      reporter.submitted(output, slack);
      reporter.dropped(SedFault.underflow(output, slack), submitter, index);
      return true;
    }
    int lane = bank.lanes.choose(cycle);
    if (!bank.lanes.isInOrder(lane, cycle)) {
      reporter.submitted(output, slack);
      reporter.dropped(SedFault.sequenceError(output, lane, bank.lastIn(lane)), submitter, index);
      return true;
    }
    if (bank.lanes.credits(lane) == 0) {
      return false;
    }
    reporter.submitted(output, slack);
    bank.place(lane, cycle).fill(output, channelState, submitter, index);
    reporter.placed(output, lane);
    return true;
  }

  /**
   * Fires the next cycle and returns true. If that cycle is later than the given time, it only
   * moves the clock to that time.
   */
  boolean stepToward(long time) {
    long due = nextDue();
    if (due > time) {
      now = Math.max(now, time);
      return false;
    }
    now = due;
    fire(bank.nextCycle());
    return true;
  }

  /** A busy channel stays busy: a reset reaches the lanes, and not what they drive. */
  void reset() {
    while (bank.pending() > 0) {
      Slot slot = bank.removeNext();
      reporter.dropped(slot, SedFault.Kind.FLUSHED, null);
      slot.clear();
    }
    bank.lanes.reset();
  }

  private void fire(long cycle) {
    int count = 0;
    while (bank.pending() > 0 && bank.nextCycle() == cycle) {
      Slot slot = bank.removeNext();
      slot.channelState().meet(slot);
      firing[count++] = slot;
    }
    for (int i = 0; i < count; i++) {
      firing[i].channelState().resolve(firing[i], reporter);
    }
    for (int i = 0; i < count; i++) {
      firing[i].clear();
    }
  }
}
