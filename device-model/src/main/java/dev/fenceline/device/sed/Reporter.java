package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Gives each outcome to the listener and then to the submitter. What the listener throws is kept
 * for later or logged, so that it cannot cost another output its outcome.
 */
final class Reporter {
  final SlackMeter slack;
  private final SedListener listener;

  /** Whether there is no caller to throw to, so that warnings and exceptions are logged. */
  private final boolean logs;

  private final SampledLog lowSlacks = new SampledLog();
  private final SampledLog exceptions = new SampledLog();
  private @Nullable Throwable thrown;

  Reporter(SedConfig config, SedListener listener, boolean logs) {
    this.listener = requireNonNull(listener, "listener is null");
    this.slack = new SlackMeter(requireNonNull(config, "config is null").slackWarning());
    this.logs = logs;
  }

  void submitted(Output output, long margin) {
    boolean isLow = slack.record(output, margin);
    if (isLow && logs) {
      lowSlacks.warn(() -> output + " was submitted with a slack of only " + margin, null);
    }
    try {
      listener.submitted(output, margin);
      if (isLow) {
        listener.slackLow(output, margin);
      }
    } catch (RuntimeException | Error e) {
      keep(e);
    }
  }

  void placed(Output output, int lane) {
    try {
      listener.placed(output, lane);
    } catch (RuntimeException | Error e) {
      keep(e);
    }
  }

  void fired(Slot slot, long time) {
    try {
      listener.fired(slot.output(), time);
    } catch (RuntimeException | Error e) {
      keep(e);
    }
    slot.submitter.onFired(slot.index);
    slot.submitter.settle(slot.index, null);
  }

  void replaced(Slot slot, Output replacement) {
    try {
      listener.replaced(slot.output(), replacement);
    } catch (RuntimeException | Error e) {
      keep(e);
    }
    slot.submitter.settle(slot.index, null);
  }

  void dropped(Slot slot, SedFault.Kind kind, @Nullable Output blocker) {
    dropped(SedFault.of(kind, slot.output(), blocker), slot.submitter, slot.index);
  }

  void dropped(SedFault fault, Submitter submitter, int index) {
    try {
      listener.dropped(fault);
    } catch (RuntimeException | Error e) {
      keep(e);
    }
    submitter.settle(index, fault);
  }

  /** Throws the first thing that the listener has thrown since the last call. */
  void rethrow() {
    Throwable first = thrown;
    thrown = null;
    if (first instanceof Error error) {
      throw error;
    }
    if (first != null) {
      throw (RuntimeException) first;
    }
  }

  private void keep(Throwable next) {
    if (logs) {
      exceptions.warn(() -> "the listener of a SedDevice threw", next);
    } else if (thrown == null) {
      thrown = next;
    }
  }
}
