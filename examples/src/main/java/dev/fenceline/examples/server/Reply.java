package dev.fenceline.examples.server;

/**
 * How a request ended.
 *
 * @param outcome which way
 * @param detail the result, or what went wrong
 */
record Reply(Outcome outcome, String detail) {
  enum Outcome {
    DONE,
    FAILED,
    TIMED_OUT
  }
}
