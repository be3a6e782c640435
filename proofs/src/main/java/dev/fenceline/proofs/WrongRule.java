package dev.fenceline.proofs;

/** Twins with a fault that needs no second thread to show. */
public final class WrongRule {
  public static final Twin RESET_HIDES_THE_FAILURE =
      new Twin(
          "another thread's reset counts as the owner's",
          new Edit(
              "QueueControl", "state.owner.isCurrentThread() || state.owner.isVacant()", "true"));

  public static final Twin WAITS_FOR_THE_TOKEN =
      new Twin(
          "a completing thread spins until it has the token",
          new Edit(
              "Token",
              "return attempts.getAndAdd(1) == 0;",
              "while (!attempts.compareAndSet(0, 1)) {} return true;"));

  public static final Twin TIMEOUT_LEAVES_ITS_WAITER =
      new Twin(
          "a wait that times out stays registered",
          new Edit("Awaiter", "registration.cancel();", ""));

  public static final Twin CLAIMS_IGNORED =
      new Twin(
          "a fence claims nothing",
          new Edit("Claims", "barrier.order > claimCount", "barrier.order > 0"));

  public static final Twin CLAIMS_NEVER_REST =
      new Twin(
          "a claim holds while its queue waits",
          new Edit("Claims", "claim.scheduled.claims().tryRest()", "false"));

  public static final Twin MARKS_IGNORED =
      new Twin(
          "a range runs on past a recorded point",
          new Edit("ScheduledQueue", "state.marks.firstMarked(position, limit) + 1", "limit"));

  public static final Twin CREDITS_IGNORED =
      new Twin(
          "the window holds nothing back",
          new Edit("Window", "Math.max(0, Math.min(half, allowed - spent))", "half"));

  public static final Twin FAILURE_NOT_INHERITED =
      new Twin(
          "a wait takes no notice of its source's failure",
          new Edit("Epoch", "fail(ofSource.inheritedAt(waitPosition));", ""));

  public static final Twin FAILURE_SWALLOWED =
      new Twin(
          "a command's failure is not published", new Edit("Faults", "epoch.fail(failure);", ""));

  public static final Twin ENQUEUE_THROWS =
      new Twin(
          "every enqueue throws",
          new Edit("SoleProducer", "requireNonNull(command,", "requireNonNull(null,"));

  public static final Twin CLOSED_QUEUES_KEPT =
      new Twin(
          "the executor keeps its closed queues", new Edit("Registry", "queues.remove(key);", ""));

  public static final Twin SKIPS_UNCOUNTED =
      new Twin(
          "skipped commands are not counted",
          new Edit("QueueState", "progress.countSkipped(end - start);", ""));

  public static final Twin POSITION_IN_31_BITS =
      new Twin(
          "a failure's position is cut to a signed int",
          new Edit(
              "Epoch", "first.position() <= position", "(int) first.position() <= (int) position"));

  public static final Twin POSITION_IN_32_BITS =
      new Twin(
          "a failure's position is cut to an unsigned int",
          new Edit(
              "Epoch",
              "first.position() <= position",
              "(first.position() & 0xffffffffL) <= (position & 0xffffffffL)"));

  public static final Twin POLL_NEVER_TIDIES =
      new Twin("what a poll finds is left unsettled", new Edit("Polling", "feeder.tidy();", ""));

  public static final Twin HELD_WAIT_NOT_WATCHED =
      new Twin(
          "a host queue does not register with the source of its wait",
          new Edit("SlicedQueue", "return holdAt(wait);", "return StopReason.HELD;"));

  public static final Twin ROOM_SIGNALLED_LATE =
      new Twin(
          "a blocked producer registers for one slot too many",
          new Edit("RoomWait", "whenReached(freed,", "whenReached(freed + 1,"));

  public static final Twin CALLBACK_FREEZES_EARLY =
      new Twin(
          "a skipped callback ends the grants of the commands before it",
          new Edit("Callback", "isDue ? epoch.withholds", "true ? epoch.withholds"));

  public static final Twin HIGH_CLAIMS_IGNORED =
      new Twin(
          "a normal queue passes a high queue's fence",
          new Edit("Claims", "earliest(high) : barrier()", "earliest(high) : earliest(normal)"));

  public static final Twin DROPPED_WAIT_COVERS_NOTHING =
      new Twin(
          "a dropped wait no longer covers its source",
          new Edit("Wait", "!source.isOver()", "false"));

  public static final Twin RESET_KEEPS_THE_SOURCE =
      new Twin(
          "events after a cancel and a reset still cover the old source",
          new Edit(
              "Epochs",
              "failed.epoch.number + 1, new WaitSources()",
              "failed.epoch.number + 1, failed.epoch.sources"));

  public static final Twin FUTURE_HIDES_THE_FAILURE =
      new Twin(
          "a future succeeds though its event has failed",
          new Edit("Completion", "future.isDone() ? null : failure()", "null"));

  public static final Twin BARRIER_KEEPS_ITS_COUNT =
      new Twin(
          "a barrier that has thrown its failures does not start afresh",
          new Edit("FailureCount", "seen.count, true", "seen.count, false"));

  private WrongRule() {}
}
