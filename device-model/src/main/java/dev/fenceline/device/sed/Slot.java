package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A place in a lane, made once and reused, so that a placement allocates nothing. */
final class Slot {
  private @Nullable Output output;
  private @Nullable ChannelState channelState;
  Submitter submitter = Submitter.NONE;
  int index;
  long cycle;

  /** Counts placements, to tell which of two outputs in one cycle was submitted last. */
  long serial;

  void fill(Output placed, ChannelState target, Submitter owed, int indexInSubmitter) {
    output = placed;
    channelState = target;
    submitter = owed;
    index = indexInSubmitter;
  }

  void clear() {
    output = null;
    submitter = Submitter.NONE;
  }

  Output output() {
    return requireNonNull(output);
  }

  ChannelState channelState() {
    return requireNonNull(channelState);
  }
}
