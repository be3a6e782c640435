package dev.fenceline.examples.stages;

/** How an attempt at a job ended. */
enum Outcome {
  FIRED,
  CANCELLED,
  TOO_LATE
}
