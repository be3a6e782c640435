package dev.fenceline.proofs;

/** Twins that drop the one step by which two threads settle a race. */
public final class LostRace {
  public static final Twin SEAL_CHECKED_ONLY_BEFORE_CLAIMING =
      new Twin(
          "a shared enqueue looks for a close only before it claims its slot",
          new Edit("SharedProducer", "end > queue.closing.limit()", "false"));

  public static final Twin SLOT_CLAIMED_WITHOUT_A_COMPARISON =
      new Twin(
          "a slot is claimed without a comparison",
          new Edit(
              "MultiProducerRing",
              "!TAIL.compareAndSet((CommandRing<?>) this, start, end)",
              "(long) TAIL.getAndSet((CommandRing<?>) this, end) < 0"));

  public static final Twin ABORT_PASSES_AN_UNFILLED_SLOT =
      new Twin(
          "an abort takes a slot that is claimed and not yet filled for an empty one",
          new Edit("MultiProducerRing", "if (wasFilled) {", "if (true) {"));

  public static final Twin SEGMENT_ADDED_TWICE =
      new Twin(
          "two writers each give a full ring its next segment",
          new Edit("SlotRing", "NEWEST.compareAndSet(this, last,", "NEWEST.setVolatile(this,"));

  public static final Twin RESET_HIDES_A_SHARED_FAILURE =
      new Twin(
          "a reset hides a skipped command from the thread that added it",
          new Edit("QueueControl", "state.sharedRing.lastAdds.owed()", "null"));

  public static final Twin SIGNAL_IN_TWO_STEPS =
      new Twin(
          "a signal reads the verdict and then writes it",
          new Edit(
              "Line",
              "verdict.getAndUpdate(seen -> seen < 0 ? seen : Math.max(seen, value));",
              "verdict.get(); if (before >= 0) verdict.set(Math.max(before, value));"));

  public static final Twin SHOWN_BEFORE_CLAIMS_WAKE =
      new Twin(
          "a timeline is seen to rise before resting claims wake",
          Edit.swap(
              "Line",
              "settling.releaseAndHelp(reached);",
              "shown.accumulateAndGet(reached, Math::max);"));

  public static final Twin RELEASED_BEFORE_SHOWN =
      new Twin(
          "a timeline's waiters are released before it is seen to rise",
          Edit.swap(
              "Line", "shown.accumulateAndGet(reached, Math::max);", "settled.release(reached);"));

  public static final Twin SIGNAL_WITHOUT_A_GRANT =
      new Twin(
          "a queue's signal only looks for a cancel",
          new Edit("SignalStep", "epoch.grant(position, position + 1)", "!epoch.skips(position)"));

  public static final Twin CALLBACK_WITHOUT_A_GRANT =
      new Twin(
          "a callback only looks for a cancel",
          new Edit("Callback", "!epoch.grant(position, position + 1)", "epoch.skips(position)"));

  public static final Twin EARLY_FAILURE_CHECKED_ONLY_BEFORE_WATCHING =
      new Twin(
          "a waiter that has registered does not look for an early failure",
          new Edit("Waiters", "|| waiter.isDueEarly()", ""));

  public static final Twin OUTCOME_NOT_VOUCHED_FOR =
      new Twin(
          "the watchdog may fail a command whose dependant has run",
          new Edit("QueuePoint", "epoch.vouchFor(position);", "epoch.commit(position);"));

  public static final Twin FAILURE_ADDED_TO_A_CLOSED_COUNT =
      new Twin(
          "a failure is added to a count that a barrier has thrown",
          new Edit("FailureCount", "if (seen.closed) {", "if (false) {"),
          new Edit("FailureCount", "seen.count + 1, false", "seen.count + 1, seen.closed"));

  public static final Twin QUEUES_READ_ONLY_ONCE =
      new Twin(
          "a close trusts one reading of the queues",
          new Edit("WaitGraph", "&& isUnchanged(reached)", ""));

  public static final Twin MISS_IN_TWO_STEPS =
      new Twin(
          "a checkpoint is marked as missed without a comparison",
          new Edit(
              "Lease",
              "renewedAt.compareAndSet(last, MISSED)",
              "renewedAt.getAndSet(MISSED) != MISSED"));

  public static final Twin RETURNED_TASK_ALSO_REJECTED =
      new Twin(
          "a task that shutdownNow has returned is rejected too",
          new Edit(
              "QueueService",
              "refusal) { if (task.tryWithdraw()",
              "refusal) { if (task.tryWithdraw() || true"));

  public static final Twin BLOCK_CLAIMED_IN_TWO_STEPS =
      new Twin(
          "a trace's block is claimed with a load and a store",
          new Edit(
              "Tape",
              "claimed.getAndAdd(block.size);",
              "claimed.get(); claimed.set(first + block.size);"));

  public static final Twin REFUSED_HOLD_NEVER_FREES =
      new Twin(
          "a refused hold hides the last drop, and frees nothing itself",
          new Edit(
              "Lifetime", "drop(); // This attempt", "state.addAndGet(-HOLD); // This attempt"));

  public static final Twin CROWD_MADE_TWICE =
      new Twin(
          "two waiters each make the list for a crowd",
          new Edit(
              "Waiters",
              "CROWD.compareAndSet(this, (SortedWaiters) null,",
              "CROWD.setVolatile(this,"));

  public static final Twin SIGNAL_COVERS_ONLY_THE_TAIL_IT_FIRST_SAW =
      new Twin(
          "a shared queue's signal covers nothing that came in while it was being added",
          new Edit(
              "MultiProducerRing", "entry.directive().beforePlacingAt(start, link.epoch);", ""));

  public static final Twin PAUSED_WITHOUT_THE_GRANT =
      new Twin(
          "a slice pauses though an abort has frozen its grant",
          new Edit(
              "Epoch",
              "cursor.compareAndSet(end, position)",
              "cursor.compareAndSet(end, position) || true"));

  public static final Twin INBOX_INDEX_TAKEN_IN_TWO_STEPS =
      new Twin(
          "two adders to an inbox can take the same index",
          new Edit(
              "Inbox",
              "Ring ring = newest;",
              "Ring ring = newest; long index = ring.tail.get(); ring.tail.set(index + 1);"),
          new Edit("Inbox", "ring.tail.getAndAdd(1)", "index"));

  private LostRace() {}
}
