package dev.fenceline.stress;

/** How a call that may block ended. */
enum CallResult {
  RETURNED,
  FAILED,
  REFUSED,
  ASLEEP
}
