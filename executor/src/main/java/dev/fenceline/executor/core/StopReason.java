package dev.fenceline.executor.core;

/** Why a queue's turn ended. */
enum StopReason {
  /** All that it held at the start of the turn is submitted. */
  CAUGHT_UP,

  /** Its next slot is a wait that is not met, or a signal or callback that is not over. */
  HELD,

  /** Its next slot is a command, and too many of its futures are waiting for a helper. */
  BEHIND_FUTURES,

  /** Its next slot is a wait that is left to its next turn: see {@link SlicedQueue#routeWait}. */
  DEFERRED,

  /** A host device is running its slice. */
  RUNNING,

  /** Its window is full. */
  NO_CREDIT,

  /** Another queue's fence comes first. */
  BEHIND_CLAIM,

  /** A high queue's backlog comes first. */
  OUTRANKED,

  /** The hardware queue refused a batch. */
  DEVICE_FULL,

  /** Its next slot must go to the device, and this thread is only tidying. */
  NEEDS_DEVICE;

  /** Whether the queue is left with slots that only want their turn. */
  boolean leavesBacklog() {
    return this != CAUGHT_UP && !isHeld() && this != DEFERRED;
  }

  /** Whether only an alert can give the queue a further turn that is of any use. */
  boolean isHeld() {
    return this == HELD || this == BEHIND_FUTURES;
  }
}
