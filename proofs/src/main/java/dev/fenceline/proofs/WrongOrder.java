package dev.fenceline.proofs;

/** Twins that take the steps of a protocol in the wrong order, or split one that must be atomic. */
public final class WrongOrder {
  public static final Twin CLAIMS_BEFORE_TAIL =
      new Twin(
          "the claims are checked before the tail is read",
          new Edit(
              "ScheduledQueue", "claimCount = scheduler.claims.takeIn();", "claimCount = early;"),
          new Edit(
              "ScheduledQueue",
              "long tail = state.fetchTail();",
              "long early = scheduler.claims.takeIn(); long tail = state.fetchTail();"));

  public static final Twin SETTLED_BEFORE_SETTLING =
      new Twin(
          "a source is seen to settle before resting claims wake",
          Edit.swap(
              "QueueProgress", "settling.advanceTo(position);", "settled.advanceTo(position);"));

  public static final Twin COMPLETION_BEFORE_FAILURE =
      new Twin(
          "a completion is published before its failure",
          new Edit("Range", "int grantSize;", "int grantSize; private Runnable late = () -> {};"),
          new Edit(
              "Range",
              "queue().faults.report(epoch(), position,",
              "var faults = queue().faults; var own = epoch(); late = () -> faults.report(own, position,"),
          new Edit(
              "Range",
              "} giveBack();",
              "} Runnable held = late; late = () -> {}; giveBack(); held.run();"));

  public static final Twin SETTLE_BEFORE_COMMIT =
      new Twin(
          "a position settles before its outcome is final",
          Edit.swap(
              "ScheduledQueue", "state.epochs.commit(point);", "state.progress.settle(point);"));

  public static final Twin FREEZE_OVERWRITES_GRANT =
      new Twin(
          "a cancel freezes the cursor without comparing it",
          new Edit("Epoch", "cursor.compareAndSet(seen, ~seen)", "cursor.getAndSet(~seen) >= 0"));

  public static final Twin TAIL_BEFORE_SEAL =
      new Twin(
          "a close reads the tail before it marks the seal",
          new Edit("Seal", "(this, OPEN, CLOSING)", "(this, OPEN, counter.getAsLong())"));

  public static final Twin TOKEN_RELEASED_IN_TWO_STEPS =
      new Twin(
          "the token's mark is read before the token is released",
          new Edit(
              "Token",
              "return attempts.getAndSet(0) > 1;",
              "long seen = attempts.get(); attempts.set(0); return seen > 1;"));

  public static final Twin HORIZON_BEFORE_MARK =
      new Twin(
          "a record reads the horizon before it sets its mark",
          new Edit("QueueControl", "scheduled.horizon", "horizon"),
          new Edit(
              "QueueControl",
              "state.marks.mark(tail - 1);",
              "long horizon = scheduled.horizon; state.marks.mark(tail - 1);"));

  public static final Twin LAST_LOOK_BEFORE_UNWATCHING =
      new Twin(
          "the dispatcher takes its last look before it stops watching",
          new Edit("ScheduledQueue", "return state.fetchTail() == position;", "return isCaughtUp;"),
          new Edit(
              "ScheduledQueue",
              "if (isWatched) {",
              "boolean isCaughtUp = state.fetchTail() == position; if (isWatched) {"));

  public static final Twin SIGNAL_BEFORE_ARRIVAL =
      new Twin(
          "a queue signals before it has announced itself",
          new Edit("Arrivals", "dispatching.wake();", ""),
          new Edit("Arrivals", "inbox.add(", "dispatching.wake(); inbox.add("));

  public static final Twin LOSS_CHECKED_BEFORE_OPENING =
      new Twin(
          "an open looks for a loss before it registers its queue",
          new Edit(
              "Engine",
              "Fault fault = termination.fault(); if (fault != null) { queue",
              "if (fault != null) { queue"),
          new Edit(
              "Engine",
              "requireDevice(); QueueSettings own",
              "requireDevice(); Fault fault = termination.fault(); QueueSettings own"));

  public static final Twin WAKE_UP_TAKEN_AFTER_LOOKING =
      new Twin(
          "a device thread takes its wake-up after it has looked for work",
          new Edit("HostRunner", "MemoryReserve.refill();", "takeWakeUp();"));

  public static final Twin WOKEN_CLEARED_AFTER_SERVING =
      new Twin(
          "a worker forgets its wake-up after it has done its duty",
          Edit.swap("Worker", "woken = false;", "pollDelay = Math.max(0, duty.serve());"));

  public static final Twin VALUE_BEFORE_REGISTERING =
      new Twin(
          "a waiter reads the counter before it registers",
          new Edit(
              "Waiters", "value.getAsLong() >= point || waiter.isDueEarly()", "before >= point"),
          new Edit(
              "Waiters", "insert(waiter);", "long before = value.getAsLong(); insert(waiter);"));

  public static final Twin RELEASE_BEFORE_SETTLING =
      new Twin(
          "waiters are released before the position settles",
          new Edit(
              "Counter",
              "value = next; Waiters seen = waiters; if (seen != null) { seen.release(next); }",
              "if (waiters != null) waiters.release(next); value = next;"));

  public static final Twin WAKE_BEFORE_CLOSING =
      new Twin(
          "a close wakes the owner before it seals the queue",
          new Edit("QueueControl", "state.owner.wake();", ""),
          new Edit(
              "QueueControl",
              "closeAsync() { state.closing.close();",
              "closeAsync() { state.owner.wake(); state.closing.close();"));

  public static final Twin ANNOUNCED_BEFORE_FILLING =
      new Twin(
          "a shared queue's producer looks for an idle dispatcher before it fills its slot",
          new Edit("SharedProducer", "ring.announce();", ""),
          new Edit(
              "SharedProducer",
              "FailureCount failureCount = queue.faults.openFailureCount();",
              "ring.announce(); FailureCount failureCount = queue.faults.openFailureCount();"));

  public static final Twin FIRST_SLOT_UNPACKED_FIRST =
      new Twin(
          "an entry counts as unpacked before the ring has its commands",
          new Edit(
              "MultiProducerRing",
              "queue.describe(start, entry);",
              "queue.describe(start, entry); filled.set(start + entry.slots()); ring.put(start, null);"));

  public static final Twin TAIL_BEFORE_SLOT =
      new Twin(
          "the tail is raised a moment before the slot is written",
          new Edit(
              "SingleProducerRing",
              "into[SlotRing.indexIn(into, position)] = command; tail = position + 1;",
              "tail = position + 1; for (int i = 0; i < 16; i++) Thread.onSpinWait(); into[SlotRing.indexIn(into, position)] = command;"));

  public static final Twin COMPLETION_BEFORE_RUNNING =
      new Twin(
          "a range settles as it is submitted",
          new Edit(
              "DriverQueue",
              "inFlight().add(batch);",
              "inFlight().add(batch); state.progress.settle(position);"),
          new Edit(
              "SlicedQueue",
              "hasHadATurn = true;",
              "hasHadATurn = true; state.progress.settle(position);"));

  public static final Twin TAIL_BEFORE_THE_ABORT_CLOSES =
      new Twin(
          "an abort reads the tail before it closes the queue",
          new Edit(
              "UnstartedCommands",
              "this.end = queue.closing.close();",
              "this.end = queue.acceptedTail(); queue.closing.close();"));

  public static final Twin STOP_BEFORE_DRAINING =
      new Twin(
          "a close stops the workers before it drains",
          new Edit("Engine", "boolean inTime =", "workerPool.stop(); boolean inTime ="));

  public static final Twin POLLER_WOKEN_BEFORE_FLUSH =
      new Twin(
          "the poller is woken before the flush",
          new Edit("Outbox", "wakePoller.run();", ""),
          new Edit("Outbox", "batches.remove();", "batches.remove(); wakePoller.run();"));

  public static final Twin WAIT_BEFORE_ITS_SIGNAL =
      new Twin(
          "a device wait is delivered before its signal",
          new Edit("Outbox", "!isSignalFlushed(batch.awaited()) ||", ""));

  public static final Twin SOURCES_READ_BEFORE_THE_POSITION =
      new Twin(
          "what a point has left behind is read before its position",
          new Edit(
              "SettledPoint",
              "if (!leaf.isSettled()) {",
              "var early = leaf.workLeftBehind().toList(); if (!leaf.isSettled()) {"),
          new Edit("SettledPoint", "leaf.workLeftBehind() .map(", "early.stream().map("));

  public static final Twin PROMISE_WITHDRAWN_BEFORE_THE_FAILURE =
      new Twin(
          "a skipped signal is withdrawn before its timeline fails",
          Edit.swap("SignalStep", "timeline.fail(failure);", "timeline.withdraw(promise);"));

  public static final Twin FAILURES_READ_BEFORE_THE_TIMER_STOPS =
      new Twin(
          "the worker looks for failures before it clears its flag",
          new Edit("UnreportedFailures", "timing.set(false);", ""),
          new Edit(
              "UnreportedFailures",
              "return Deadline.FOREVER;",
              "timing.set(false); return Deadline.FOREVER;"));

  private WrongOrder() {}
}
