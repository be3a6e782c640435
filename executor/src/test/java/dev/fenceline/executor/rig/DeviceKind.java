package dev.fenceline.executor.rig;

import static dev.fenceline.device.Trait.CALLER_DISPATCH;
import static dev.fenceline.device.Trait.CAN_SKIP;
import static dev.fenceline.device.Trait.DEVICE_WAITS;
import static dev.fenceline.device.Trait.IN_ORDER;
import static dev.fenceline.device.Trait.RUNS_INLINE;
import static dev.fenceline.device.Trait.SUBMIT_MAY_BLOCK;

import dev.fenceline.device.Trait;
import java.util.Set;

/** The sets of traits that take the executor down different paths. */
public enum DeviceKind {
  /** Like the host device: its own thread takes one slice at a time. */
  INLINE(IN_ORDER, CAN_SKIP, RUNS_INLINE),

  /** A worker dispatches, and so does a caller that is about to block. */
  CALLER_DISPATCHED(IN_ORDER, CAN_SKIP, CALLER_DISPATCH),

  /** Each worker delivers through an outbox. */
  BLOCKING(IN_ORDER, CAN_SKIP, DEVICE_WAITS, SUBMIT_MAY_BLOCK),

  /** It takes commands long before they finish, and finishes them in any order. */
  TIMED;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  final Set<Trait> traits;

  DeviceKind(Trait... traits) {
    this.traits = Set.of(traits);
  }
}
