package dev.fenceline.proofs;

/**
 * One broken twin for each ordering protocol, made from the class that owns it. A guarantee that
 * rests on a rule, and not on an ordering, has a twin that breaks the rule. Other wrong logic is
 * left to mutation testing.
 */
public final class Twins {
  public static final Twin TOKEN_RELEASED_IN_TWO_STEPS =
      new Twin(
          "the token's mark is read before the token is released",
          new Edit(
              "Token",
              "return attempts.getAndSet(0) > 1;",
              "long seen = attempts.get(); attempts.set(0); return seen > 1;"));

  public static final Twin COUNTER_READ_BEFORE_THE_SEAL =
      new Twin(
          "a close reads the counter before it marks the seal",
          new Edit("Seal", "(this, OPEN, CLOSING)", "(this, OPEN, counter.getAsLong())"));

  public static final Twin DOORBELL_CLEARED_AFTER_THE_CYCLE =
      new Twin(
          "a service thread forgets its wake-up after it has looked for work",
          new Edit("ServiceLoop", "doorbell.clear();", ""),
          new Edit("ServiceLoop", "} await(", "} doorbell.clear(); await("));

  public static final Twin VALUE_READ_BEFORE_REGISTERING =
      new Twin(
          "a waiter reads the counter before it registers",
          new Edit(
              "Waiters",
              "insert($waiter); if (value.getAsLong()",
              "long before = value.getAsLong(); insert($waiter); if (before"));

  public static final Twin NO_FENCE_AFTER_A_PADDED_STORE =
      new Twin(
          "no store-load fence after a doorbell is cleared",
          new Edit(
              "PaddedLong",
              "set(long $next) { value = $next;",
              "set(long $next) { VALUE.setRelease(this, $next);"));

  public static final Twin INBOX_INDEX_TAKEN_IN_TWO_STEPS =
      new Twin(
          "two adders to an inbox can take the same index",
          new Edit(
              "Inbox",
              "SLOT.setVolatile($ring.slots, $ring.indexOf($ring.tail.getAndAdd(1))",
              "long index = $ring.tail.get(); $ring.tail.set(index + 1); SLOT.setVolatile($ring.slots, $ring.indexOf(index)"));

  public static final Twin SEGMENT_ADDED_TWICE =
      new Twin(
          "two writers each give a full ring its next segment",
          new Edit("SlotRing", "NEWEST.compareAndSet(this, $last,", "NEWEST.setVolatile(this,"));

  public static final Twin REFUSED_HOLD_NEVER_FREES =
      new Twin(
          "a refused hold hides the last drop, and frees nothing itself",
          new Edit("Lifetime", "} drop();", "} state.addAndGet(-HOLD);"));

  public static final Twin TAIL_BEFORE_SLOT =
      new Twin(
          "the tail is raised a moment before the slot is written",
          new Edit(
              "SingleProducerRing",
              "long $position = tail; @Nullable",
              "long $position = tail; tail = $position + 1; for (int pause = 0; pause < 16; pause++) Thread.onSpinWait(); @Nullable"));

  public static final Twin NO_FENCE_AFTER_THE_TAIL =
      new Twin(
          "no store-load fence between the tail and the permit",
          new Edit(
              "SingleProducerRing",
              "tail = $position + 1;",
              "TAIL.setRelease((CommandRing<?>) this, $position + 1);"));

  public static final Twin SLOT_CLAIMED_WITHOUT_A_COMPARISON =
      new Twin(
          "a shared queue's slot is claimed without a comparison",
          new Edit(
              "MultiProducerRing",
              "!TAIL.compareAndSet((CommandRing<?>) this, $start, $end)",
              "(long) TAIL.getAndSet((CommandRing<?>) this, $end) < 0"));

  public static final Twin LAST_LOOK_BEFORE_UNWATCHING =
      new Twin(
          "the dispatcher takes its last look before it stops watching",
          new Edit("ScheduledQueue", "return state.fetchTail() == position;", "return isCaughtUp;"),
          new Edit(
              "ScheduledQueue",
              "if (isWatched) {",
              "boolean isCaughtUp = state.fetchTail() == position; if (isWatched) {"));

  public static final Twin CLAIMS_BEFORE_TAIL =
      new Twin(
          "the claims are taken in before the tail is read",
          new Edit(
              "ScheduledQueue", "claimCount = scheduler.claims.takeIn();", "claimCount = early;"),
          new Edit(
              "ScheduledQueue",
              "long $tail = state.fetchTail();",
              "long early = scheduler.claims.takeIn(); long $tail = state.fetchTail();"));

  public static final Twin SETTLED_BEFORE_SETTLING =
      new Twin(
          "a source is seen to settle before resting claims wake",
          Edit.swap(
              "QueueProgress",
              "settling.advanceTo($position);",
              "countFinished($position); settled.advanceTo($position);"));

  public static final Twin TRIGGER_LOOKS_BEFORE_IT_IS_SPENT =
      new Twin(
          "a trigger looks for further futures before it marks itself spent",
          Edit.swap(
              "CommandFutures", "isSpent = true;", "CommandCompletion<?> $first = firstOfAll();"));

  public static final Twin PAUSE_WATCHED_ONLY_WHILE_IT_LASTS =
      new Twin(
          "a queue that pauses for its futures is not alerted if they have just caught up",
          new Edit(
              "ScheduledQueue",
              "watch().start(endOfPause::whenSettled);",
              "if (!endOfPause.isSettled()) { watch().start(endOfPause::whenSettled); }"));

  public static final Twin JOB_READ_BEFORE_ITS_RELEASE =
      new Twin(
          "a thread looks whether a moving queue was woken before it lets that go",
          new Edit(
              "MovingRunner",
              "release(); return isWoken &&",
              "boolean wasWoken = isWoken; release(); return wasWoken &&"));

  public static final Twin JOBS_READ_BEFORE_GOING_IDLE =
      new Twin(
          "a thread looks for shared jobs before it marks itself idle",
          new Edit(
              "HostThread",
              "jobs.idleThreads.incrementAndGet(); isIdle.set(true); return !jobs.hasWork()",
              "boolean hadWork = jobs.hasWork(); jobs.idleThreads.incrementAndGet(); isIdle.set(true); return !hadWork"));

  public static final Twin PROMISES_READ_BEFORE_REGISTERING =
      new Twin(
          "a lender looks for signallers before it waits for one",
          new Edit(
              "PriorityLender",
              "lendToSignallers(LinePoint $value) {",
              "lendToSignallers(LinePoint $value) { List<Leaf> early = $value.workToWaitFor();"),
          new Edit(
              "PriorityLender",
              "List<Leaf> $signallers = $value.workToWaitFor(); if",
              "List<Leaf> $signallers = early; if"));

  public static final Twin INBOX_EMPTIED_BEFORE_THE_RELEASE =
      new Twin(
          "a thread empties the inbox of keys before it lets their job go",
          new Edit("KeyRunner", "else { release(); }", ""),
          new Edit(
              "KeyRunner", "? runKeys($thread, $batch) :", "? runKeys($thread, $batch) | late() :"),
          new Edit(
              "KeyRunner",
              "void releaseForARun() {",
              "boolean late() { release(); return false; } void releaseForARun() {"));

  public static final Twin RUN_GOES_ON_AFTER_ITS_RECALL =
      new Twin(
          "a recall takes a run's tasks without stopping its thread",
          new Edit("KeyTable", "$batch.recall() - 1;", "0;"));

  public static final Twin BATCH_RECALLED_IN_TWO_STEPS =
      new Twin(
          "a recall reads how many tasks have begun before it stops the rest",
          new Edit(
              "KeyBatch", "= begun.getAndSet(RECALLED);", "= begun.get(); begun.set(RECALLED);"));

  public static final Twin INBOX_REVOKED_IN_TWO_STEPS =
      new Twin(
          "a revocation reads the inbox's top before it replaces that",
          new Edit(
              "TaskInbox",
              "$last = (Task) TOP.getAndSet(this, marker($end));",
              "top = marker($end);"));

  public static final Twin ALERTS_READ_ONLY_UNDER_THE_LOCK =
      new Twin(
          "the holder of the keys does not look for alerts once it has unlocked",
          new Edit("KeyLock", "while (!alerts.isEmpty() && lock.tryLock());", "while (false);"));

  public static final Twin NEWS_OF_A_STEP_IGNORED =
      new Twin(
          "the thread that advances a launch does not look whether another had news meanwhile",
          new Edit(
              "CompoundStep", "!token.release() || !token.takeOrMark()", "token.release() | true"));

  public static final Twin POOLS_WAIT_DROPPED_BY_A_CANCEL =
      new Twin(
          "a cancel drops the wait that a pool has added",
          new Edit("Wait", "!outlastsACancel && ", ""));

  public static final Twin TIDIED_BEFORE_THE_PROGRESS =
      new Twin(
          "a slice has the token's holder look before it has reported its progress",
          Edit.swap("SliceRunner", "reportedProgress.set($end);", "tidy();"));

  public static final Twin PERMIT_REVOKED_BEFORE_THE_DRAIN =
      new Twin(
          "a drain revokes the owner's permit before it has said why",
          Edit.swap("QueueState", "isDraining = true;", "ring.revokePermit();"));

  public static final Twin STAGE_UNLISTED_BEFORE_IT_RUNS =
      new Twin(
          "an Async stage leaves the list before it has started the next",
          new Edit("AsyncStage", "CURRENT.set(this);", "CURRENT.set(this); entry.unlist();"));

  public static final Twin SOURCE_OVER_AFTER_THE_LOOK =
      new Twin(
          "a future's source looks for derived futures before it says that it is over",
          Edit.swap("FutureSource", "isOver = true;", "DerivedContext $context = derived;"));

  public static final Twin STREAM_COUNTED_AFTER_THE_CHECK =
      new Twin(
          "a new stream looks for a drain before it has counted itself",
          new Edit(
              "OpenStreams",
              "count.incrementAndGet(); try { queue.requireNotDraining(); }",
              "queue.requireNotDraining(); count.incrementAndGet(); try { }"));

  public static final Twin PERMIT_TAKEN_AFTER_THE_CHECKS =
      new Twin(
          "a shared queue's producer checks the queue before it has taken the permit",
          new Edit(
              "SharedProducer",
              "ring.permit = $own;",
              "if ($own.isIn(queue.latestEpoch()) && !mayRefuse()) { ring.permit = $own; return true; }"));

  public static final Twin STAND_IN_WOKEN_TOO_SOON =
      new Twin(
          "a borrowed thread wakes its stand-in before it has asked for the place",
          new Edit(
              "BorrowedThread",
              "askForThePlace(); }",
              "runner.wake(); runner.setBorrowedThread(Thread.currentThread()); }"));

  public static final Twin STOP_READ_INSIDE_THE_TURN =
      new Twin(
          "a borrowed thread looks for a stop before it has ended its turn",
          new Edit(
              "BorrowedThread",
              "state.set(State.BETWEEN_TURNS); endIfUnneeded();",
              "boolean stops = runner.isStopping(); state.set(State.BETWEEN_TURNS);"
                  + " if (stops) { endIfUnneeded(); }"));

  public static final Twin SUBSCRIBERS_STEP_FORGOTTEN =
      new Twin(
          "a subscriber forgets a step that was asked for during another",
          new Edit(
              "SerialTask",
              "stepsWanted.addAndGet(-$wanted)",
              "stepsWanted.updateAndGet(any -> 0)"));

  public static final Twin RESOURCES_TAKEN_WITHOUT_THE_LOCK =
      new Twin(
          "a scope takes what it owns without its lock",
          new Edit(
              "Scope",
              "synchronized (lock) { return owned.takeLatest(); }",
              "return owned.takeLatest();"));

  public static final Twin STOP_READ_BEFORE_THE_QUEUE_IS_LISTED =
      new Twin(
          "a scope looks for a stop before it lists its new queue",
          new Edit("Scope", "$hasStopped = reason != null;", "$hasStopped = early;"),
          new Edit(
              "Scope",
              "SoftwareQueue<C> $queue = $builder.open();",
              "boolean early = reason() != null; SoftwareQueue<C> $queue = $builder.open();"));

  public static final Twin COUNTED_BEFORE_SETTLING =
      new Twin(
          "a slot counts as finished while it still counts as left",
          Edit.swap(
              "QueueProgress", "settling.advanceTo($position);", "countFinished($position);"));

  public static final Twin ROOM_WAITS_READ_BEFORE_THE_SEAL =
      new Twin(
          "a close looks for the waits for room before it seals the queue",
          new Edit(
              "QueueControl",
              "closeAsync() { state.closing.close();",
              "closeAsync() { boolean isWaiting = state.progress.waiterCount() > 0; state.closing.close();"),
          new Edit(
              "QueueControl", "state.owner.wake();", "if (isWaiting) { state.owner.wake(); }"));

  public static final Twin HORIZON_BEFORE_MARK =
      new Twin(
          "a record reads the horizon before it sets its mark",
          new Edit("QueueControl", "scheduled.horizon", "horizon"),
          new Edit(
              "QueueControl",
              "state.marks.mark(",
              "long horizon = scheduled.horizon; state.marks.mark("));

  public static final Twin FREEZE_OVERWRITES_GRANT =
      new Twin(
          "a cancel freezes the cursor without comparing it",
          new Edit(
              "Epoch", "cursor.compareAndSet($seen, ~$seen)", "cursor.getAndSet(~$seen) >= 0"));

  public static final Twin SETTLE_BEFORE_COMMIT =
      new Twin(
          "a position settles before its outcome is final",
          Edit.swap(
              "ScheduledQueue", "state.epochs.commit($point);", "state.progress.settle($point);"));

  public static final Twin SIGNAL_IN_TWO_STEPS =
      new Twin(
          "a signal reads the verdict and then writes it",
          new Edit(
              "Line",
              "$before = verdict.getAndUpdate($seen -> $seen < 0 ? $seen : Math.max($seen, $value));",
              "$before = verdict.get(); if ($before >= 0) verdict.set(Math.max($before, $value));"));

  public static final Twin SOURCES_READ_BEFORE_THE_POSITION =
      new Twin(
          "what a point has left behind is read before its position",
          new Edit(
              "SettledPoint",
              "if (!leaf.isSettled()) {",
              "var early = leaf.workLeftBehind().toList(); if (!leaf.isSettled()) {"),
          new Edit("SettledPoint", "leaf.workLeftBehind() .map(", "early.stream().map("));

  public static final Twin COMPLETERS_READ_BEFORE_THE_FUTURE =
      new Twin(
          "a thread looks who is completing a future before it looks whether that is done",
          new Edit(
              "Completion",
              "future.isDone() && completing.isEmpty()",
              "completing.isEmpty() && future.isDone()"));

  public static final Twin WAIT_BEFORE_ITS_SIGNAL =
      new Twin(
          "a device wait is delivered before its signal",
          new Edit("Outbox", "!isSignalFlushed($batch.awaited()) ||", ""));

  public static final Twin WOKEN_BEFORE_THE_FLIP =
      new Twin(
          "a cluster's sleepers are woken before their phase flips",
          new Edit("Phase", "parkedMembers.wakeAll();", ""),
          new Edit("Phase", "(boolean $heavy) {", "(boolean $heavy) { parkedMembers.wakeAll();"));

  public static final Twin OLD_BARRIER_ORDER =
      new Twin(
          "a cluster's counter is loaded after the local barrier",
          new Edit("Step", "LOAD(1, \"load the counter\"),", ""),
          new Edit("Step", "SIGNAL(3,", "LOAD(1, \"load the counter\"), SIGNAL(3,"));

  // The twins below break a rule.

  public static final Twin CLAIMS_NEVER_REST =
      new Twin(
          "a claim holds while its queue waits",
          new Edit("Claims", "$claim.scheduled.claims().tryRest()", "false"));

  public static final Twin CREDITS_IGNORED =
      new Twin(
          "the window holds nothing back",
          new Edit("Window", "Math.max(0, Math.min($half, $allowed - spent))", "$half"));

  public static final Twin FAILURE_SWALLOWED =
      new Twin(
          "a command's failure is not published",
          new Edit("Faults", "} else { $epoch.fail($failure);", "} else {"));

  public static final Twin CLOSED_QUEUES_KEPT =
      new Twin(
          "the executor keeps its closed queues",
          new Edit("Registry", "queues.remove(this);", ""),
          new Edit("Registry", "final long key;", "final long key; final Object kept;"),
          new Edit(
              "Registry", "super($queue, dropped);", "super($queue, dropped); kept = $queue;"));

  public static final Twin WAITS_FOR_THE_TOKEN =
      new Twin(
          "a completing thread spins until it has the token",
          new Edit(
              "Token",
              "return attempts.getAndAdd(1) == 0;",
              "while (!attempts.compareAndSet(0, 1)) {} return true;"));

  public static final Twin FUTURE_HIDES_THE_FAILURE =
      new Twin(
          "a future succeeds though its event has failed",
          new Edit("Completion", ": failureOf.apply($point);", ": null;"));

  private Twins() {}
}
