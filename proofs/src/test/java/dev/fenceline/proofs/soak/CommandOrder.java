package dev.fenceline.proofs.soak;

import dev.fenceline.executor.Event;

/**
 * The commands of one queue from one reset to the next. Those that run must be a prefix of those
 * accepted, in order. Nothing here is volatile, so this tests the executor's own ordering too.
 */
final class CommandOrder {
  /** Thrown on purpose, and too often to afford a stack trace. */
  static final class Planned extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Planned() {
      super("planned", null, false, false);
    }
  }

  /** What an event promises to a queue that waits for it. */
  record Promise(Event event, CommandOrder order, long count) {}

  // Written by the producer.
  long accepted;

  // Written by commands.
  long ran;
  private boolean failed;
  private boolean superseded;

  /**
   * The commands from before the last reset. Cleared by the first command, so that no chain is
   * kept.
   */
  private CommandOrder previous;

  CommandOrder(CommandOrder previous) {
    this.previous = previous;
  }

  /** The next command. If it is not accepted, the one after takes its number. */
  Runnable next(boolean fails, Promise awaited) {
    long number = accepted;
    return () -> run(number, fails, awaited);
  }

  private void run(long number, boolean fails, Promise awaited) {
    Violation.require(number == ran++, "G1: a command was lost, repeated or reordered");
    Violation.require(!superseded, "G1: a command ran after one from beyond a reset");
    Violation.require(!failed, "G7: a command ran behind a failure");
    Violation.require(
        awaited == null || awaited.order.ran >= awaited.count, "G2: a command passed its wait");
    for (; previous != null; previous = previous.previous) {
      previous.superseded = true;
    }
    if (fails) {
      failed = true;
      throw new Planned();
    }
  }
}
