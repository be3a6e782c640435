package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A listener that keeps every outcome, so it grows with each output; for an endless run, write one
 * that does not. Any thread may read it at any time, and gets copies.
 *
 * <p>A call blocks only while another is running, and {@link #writeVcd} for its output.
 */
public final class Recording implements SedListener {
  private final SedConfig config;

  // All guarded by this.
  private final List<Output> fired = new ArrayList<>();
  private final List<Output> replaced = new ArrayList<>();
  private final List<SedFault> faults = new ArrayList<>();
  private final List<Long> slacks = new ArrayList<>();
  private final SlackMeter meter;

  private Recording(SedConfig config) {
    this.config = config;
    this.meter = new SlackMeter(config.slackWarning());
  }

  /**
   * Begins an empty recording, for a dispatcher with these very channels.
   *
   * @param config the dispatcher's channels and options
   * @return the recording
   */
  public static Recording of(SedConfig config) {
    return new Recording(requireNonNull(config, "config is null"));
  }

  /** {@return the outputs that have fired, cycle by cycle} */
  public synchronized List<Output> firedOutputs() {
    return List.copyOf(fired);
  }

  /** {@return the outputs that were replaced, cycle by cycle} */
  public synchronized List<Output> replacedOutputs() {
    return List.copyOf(replaced);
  }

  /** {@return the outputs that were dropped, in the order found} */
  public synchronized List<SedFault> faults() {
    return List.copyOf(faults);
  }

  /** {@return the slack of each output, in the order submitted} */
  public synchronized List<Long> slacks() {
    return List.copyOf(slacks);
  }

  /** {@return a summary of {@link #slacks}} */
  public synchronized Slack slack() {
    return meter.snapshot();
  }

  /**
   * Writes the waveforms as a value change dump, in ASCII, with a machine unit as 1 ns. Each
   * channel has a wire for its data, and one that counts each kind of fault that it had.
   *
   * @param out takes the text
   * @throws IOException if the writing fails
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
