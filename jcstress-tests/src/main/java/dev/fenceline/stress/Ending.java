package dev.fenceline.stress;

/** How a call that may block ended. */
enum Ending {
  RETURNED,
  FAILED,
  REFUSED,
  ASLEEP
}
