package dev.fenceline.device.sed;

import org.jspecify.annotations.Nullable;

/** The sender of an output, which must be told its outcome. */
interface Submitter {
  /** For a submitter that has only a listener. */
  Submitter NONE = (index, fault) -> {};

  /** Called just before {@link #settle}, for an output that has reached its channel. */
  default void onFired(int index) {}

  /** Called once for each output. The fault is null if it fired or was replaced. */
  void settle(int index, @Nullable Throwable fault);
}
