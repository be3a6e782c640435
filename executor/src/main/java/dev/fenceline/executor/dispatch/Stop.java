package dev.fenceline.executor.dispatch;

/** Why a queue's turn ended. */
enum Stop {
  /** All that it held at the start of the turn is submitted. */
  CAUGHT_UP,

  /** Its next slot is a wait that is not met. */
  HELD,

  /** Its window is full. */
  NO_CREDIT,

  /** Another queue's fence comes first. */
  BEHIND_CLAIM,

  /** The hardware queue refused a batch. */
  DEVICE_FULL,

  /** Its next slot must go to the device, and this thread is only tidying. */
  NEEDS_DEVICE
}
