package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A listener that keeps every outcome, so it grows with each output; for an endless run, write one
 * that does not. Any thread may read it at any time, and gets copies.
 */
public final class Recording implements SedListener {
  private final SedConfig config;

  // All guarded by this.
  private final List<Output> fired = new ArrayList<>();
  private final List<Output> replaced = new ArrayList<>();
  private final List<SedFault> faults = new ArrayList<>();
  private final List<Long> slacks = new ArrayList<>();
  private final SlackMeter meter;

  /** Begins an empty recording, for a dispatcher with these very channels. */
  public Recording(SedConfig config) {
    this.config = requireNonNull(config, "config is null");
    this.meter = new SlackMeter(config.slackWarning());
  }

  /** The outputs that have fired, cycle by cycle. */
  public synchronized List<Output> firedOutputs() {
    return List.copyOf(fired);
  }

  /** The outputs that were replaced, cycle by cycle. */
  public synchronized List<Output> replacedOutputs() {
    return List.copyOf(replaced);
  }

  /** The outputs that were dropped, in the order found. */
  public synchronized List<SedFault> faults() {
    return List.copyOf(faults);
  }

  /** The slack of each output, in the order submitted. */
  public synchronized List<Long> slacks() {
    return List.copyOf(slacks);
  }

  /** A summary of {@link #slacks}. */
  public synchronized Slack slack() {
    return meter.snapshot();
  }

  /**
   * Writes the waveforms as a value change dump, in ASCII, with a machine unit as 1 ns. Each
   * channel has a wire for its data, and one that counts each kind of fault that it had.
   */
  public void writeVcd(Appendable out) throws IOException {
    Vcd dump;
    synchronized (this) {
      dump = new Vcd(config, fired, faults);
    }
    dump.writeTo(requireNonNull(out, "out is null"));
  }

  @Override
  public synchronized void submitted(Output output, long slack) {
    slacks.add(slack);
    meter.record(output, slack);
  }

  @Override
  public synchronized void fired(Output output, long time) {
    fired.add(output);
  }

  @Override
  public synchronized void replaced(Output output, Output replacement) {
    replaced.add(output);
  }

  @Override
  public synchronized void dropped(SedFault fault) {
    faults.add(fault);
  }

  @Override
  public synchronized String toString() {
    return "Recording["
        + fired.size()
        + " fired, "
        + replaced.size()
        + " replaced, "
        + faults.size()
        + " dropped]";
  }
}
