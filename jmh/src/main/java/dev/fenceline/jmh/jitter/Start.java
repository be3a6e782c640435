package dev.fenceline.jmh.jitter;

/** What a queue goes through before its first timed call. */
enum Start {
  COLD,
  /** {@code warmUp()} */
  REHEARSED,
  /** {@code warmUp(command)} */
  WARMED
}
