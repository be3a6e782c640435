package dev.fenceline.proofs;

/** Twins of the timed-output device, and of what the executor does for one. */
public final class TimedTwins {
  public static final Twin TOKEN_DROPPED_BETWEEN_MOVES =
      new Twin(
          "a step lets another in between two of its moves",
          new Edit(
              "SteppedFeeder",
              "finished = !move.getAsBoolean();",
              """
              finished = !move.getAsBoolean();
              token.release();
              for (int pauses = 0; pauses < 16 || !token.takeOrMark(); pauses++) {
                Thread.onSpinWait();
              }
              """));

  public static final Twin STEP_LEFT_TO_THE_HOLDER =
      new Twin(
          "a step that finds the token taken trusts its holder to submit",
          new Edit(
              "DriverFeeder",
              "awaitToken(parker); try {",
              "if (!token.takeOrMark()) return true; try {"));

  public static final Twin LATE_OUTPUT_LOST =
      new Twin(
          "an output that the clock has just passed vanishes",
          new Edit(
              "Gateware",
              "reporter.dropped(SedFault.underflow(output, slack), receipt, index);",
              "receipt.settle(index, null);"));

  public static final Twin CREDIT_RETURNED_TWICE =
      new Twin(
          "a lane's first credit comes back twice",
          new Edit(
              "LaneBank", "new Fifo(lane, config.depth())", "new Fifo(lane, config.depth() + 1)"),
          new Edit(
              "LaneBank",
              "lanes.refund(fifo.lane);",
              "lanes.refund(fifo.lane); if (slot.serial == 0) lanes.refund(fifo.lane);"));

  public static final Twin FAULT_NOT_PASSED_ON =
      new Twin(
          "a dropped output fails no queue", new Edit("Ticket", "batch.failed(index, fault);", ""));

  public static final Twin CHECK_WOKEN_BY_FIRING =
      new Twin(
          "the placement check is woken only once the outputs have fired",
          new Edit("QueuePoint", "consumed.whenReached(", "settled.whenReached("));

  public static final Twin ROOM_ONLY_ONCE_FIRED =
      new Twin(
          "a full queue's producer is woken only once its outputs have fired",
          new Edit("RoomWait", "consumed.whenReached(", "settled.whenReached("));

  public static final Twin COUNT_NOT_LINKED =
      new Twin(
          "a check hides an earlier output's fault from the events before it",
          new Edit("FailureCount", "requireNonNull(score().first).position() <= settled", "true"));

  public static final Twin STEP_MISSES_AN_ARRIVAL =
      new Twin(
          "a step goes ahead while another producer hides its queue",
          new Edit(
              "SteppedFeeder",
              "while (feeder.arrivals.postsInProgress.isUnderWay())",
              "while (feeder == null)"),
          new Edit("SteppedFeeder", "feeder.arrivals.postsInProgress.isUnderWay() ||", ""));

  private TimedTwins() {}
}
