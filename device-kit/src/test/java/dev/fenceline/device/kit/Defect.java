package dev.fenceline.device.kit;

import java.util.Set;

/** A way to break the contract, the test that must find it, and what that must say. */
enum Defect {
  REORDERS_COMMANDS("commandsRunInTheOrderOffered", "reordered: it ran command"),
  REORDERS_BATCHES("commandsRunInTheOrderOffered", "reordered: it took from batch 3"),
  COMPLETES_EARLY("aBatchCompletesOnlyWhenItsCommandsHave", "early, before the holding command"),
  SWALLOWS_A_FAULT("aFaultFailsItsCommandOrLosesTheDevice", "swallowed a fault"),
  BLAMES_THE_WRONG_COMMAND("aFaultFailsItsCommandOrLosesTheDevice", "blamed command 0"),
  REPEATS_A_COMMAND("everyHardwareQueueRunsEachCommandOnce", "did not run each"),
  COMPLETES_TWICE("everyHardwareQueueRunsEachCommandOnce", "after completed()"),
  NEVER_COMPLETES("aBatchCompletesThoughTheVeryNextCommandNeverEnds", "did not complete batch 1"),
  IGNORES_WAITS("aDeviceWaitHoldsItsQueueUntilItsSignal", "passed a wait"),
  SIGNALS_BEFORE_REPORTING(
      "aSignalsFailureIsReportedBeforeItsWaitCompletes", "before it had reported"),
  TAKES_AHEAD("commandsRunInTheOrderOffered", "declares CAN_SKIP"),
  BLOCKS_UNDECLARED(
      "aFullHardwareQueueLosesNothingAndBlocksOnlyIfDeclared", "without SUBMIT_MAY_BLOCK"),
  BLOCKS_IN_POLL("aPollDoesNotWaitForARunningCommand", "did not return from poll()"),
  RETURNS_FROM_AN_INLINE_OFFER("aBatchCompletesOnlyWhenItsCommandsHave", "declares RUNS_INLINE"),
  POLLS_FOR_EVER("anIdleDeviceAsksForNoPolls", "did not stop asking"),
  STAMPS_AS_IT_IS_OFFERED("aTimestampIsTakenBetweenTheBatchesAroundIt", "at the wrong time"),
  FORGETS_THE_STAMP("aTimestampIsTakenBetweenTheBatchesAroundIt", "without one timestamp"),
  HAS_A_CLOCK_FOR_EACH_QUEUE("allHardwareQueuesReportTimesOnOneClock", "states it wrongly"),
  STAMPS_ON_A_CLOCK_FOR_EACH_QUEUE("allHardwareQueuesReportTimesOnOneClock", "states it wrongly"),
  LEAKS_A_THREAD("itsTraitsAgree", "left threads running");

  final String test;
  final String finding;

  Defect(String test, String finding) {
    this.test = test;
    this.finding = finding;
  }

  boolean isFoundByWaiting() {
    return Set.of(
            NEVER_COMPLETES, BLOCKS_UNDECLARED, BLOCKS_IN_POLL, POLLS_FOR_EVER, LEAKS_A_THREAD)
        .contains(this);
  }
}
