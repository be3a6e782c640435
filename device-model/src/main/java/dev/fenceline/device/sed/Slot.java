package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A place in a lane, made once and reused, so that a placement allocates nothing. */
final class Slot {
  private @Nullable Output output;
  private @Nullable Pin pin;
  Receipt receipt = Receipt.NONE;
  int index;
  long cycle;

  /** Counts placements, to tell which of two outputs in one cycle was submitted last. */
  long serial;

  void fill(Output placed, Pin target, Receipt owed, int indexInReceipt) {
    output = placed;
    pin = target;
    receipt = owed;
    index = indexInReceipt;
  }

  void clear() {
    output = null;
    receipt = Receipt.NONE;
  }

  Output output() {
    return requireNonNull(output);
  }

  Pin pin() {
    return requireNonNull(pin);
  }
}
