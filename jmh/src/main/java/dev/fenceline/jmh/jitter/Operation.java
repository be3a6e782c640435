package dev.fenceline.jmh.jitter;

/** The calls that are timed. */
enum Operation {
  /** The noise floor: two readings of the clock, and whatever the machine does between them. */
  EMPTY,
  ENQUEUE,
  RECORD,
  WAIT,
  SYNCHRONIZE,
  BARRIER;

  boolean usesAQueue() {
    return this != EMPTY && this != BARRIER;
  }
}
