package dev.fenceline.proofs;

/** Twins of the timed-output device, and of what the executor does for one. */
public final class TimedTwins {
  public static final Twin STEP_WITHOUT_THE_TOKEN =
      new Twin(
          "time is stepped beside a dispatch",
          new Edit("Lane", "awaitToken(parker); try {", "try {"));

  public static final Twin CREDITS_IGNORED =
      new Twin(
          "a full lane takes more", new Edit("Gateware", "bank.lanes.credits(lane) == 0", "false"));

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
          new Edit("Room", "consumed.whenReached(", "settled.whenReached("));

  public static final Twin TALLY_NOT_LINKED =
      new Twin(
          "a check hides an earlier output's fault from the events before it",
          new Edit("Tally", "requireNonNull(score().first).position() <= settled", "true"));

  public static final Twin STEP_MISSES_AN_ARRIVAL =
      new Twin(
          "a step goes ahead while another producer hides its queue",
          new Edit("Lockstep", "while (lane.posting.isUnderWay())", "while (lane == null)"),
          new Edit("Lockstep", "lane.posting.isUnderWay() ||", ""));

  private TimedTwins() {}
}
