package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.executor.core.GrantAgainstFreeze;
import dev.fenceline.executor.event.DerivingAgainstRelease;
import dev.fenceline.executor.event.SubmitAgainstTrigger;
import dev.fenceline.executor.event.WaiterAgainstContinuation;
import dev.fenceline.executor.keyed.BeginAgainstRecall;
import dev.fenceline.executor.keyed.PushAgainstRevocation;
import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.Twin;
import dev.fenceline.proofs.Twins;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A twin that breaks a protocol must be caught by a race that passes the shipped classes. */
@Tag("slow")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class InterleavingControlsTest {
  private static final String WRONG_RESULT = "Invalid execution results";
  private static final String HANG = "The execution has hung";

  @TempDir Path folder;

  static List<Arguments> controls() {
    return List.of(
        arguments(Twins.TOKEN_RELEASED_IN_TWO_STEPS, TwoThreadsAtTheToken.class, WRONG_RESULT),
        arguments(Twins.COUNTER_READ_BEFORE_THE_SEAL, WriterAgainstSeal.class, WRONG_RESULT),
        arguments(
            Twins.DOORBELL_CLEARED_AFTER_THE_CYCLE, WakeAgainstServiceLoop.class, WRONG_RESULT),
        arguments(Twins.VALUE_READ_BEFORE_REGISTERING, WaiterAgainstAdvance.class, WRONG_RESULT),
        arguments(Twins.INBOX_INDEX_TAKEN_IN_TWO_STEPS, TwoAddersToAnInbox.class, WRONG_RESULT),
        arguments(Twins.SEGMENT_ADDED_TWICE, WritersAgainstGrowth.class, WRONG_RESULT),
        arguments(Twins.REFUSED_HOLD_NEVER_FREES, CloseAgainstHolders.class, WRONG_RESULT),
        arguments(Twins.FREEZE_OVERWRITES_GRANT, GrantAgainstFreeze.class, WRONG_RESULT),
        arguments(
            Twins.COMPLETERS_READ_BEFORE_THE_FUTURE, WaiterAgainstContinuation.class, WRONG_RESULT),
        arguments(Twins.LAST_LOOK_BEFORE_UNWATCHING, EnqueueAgainstGoingIdle.class, WRONG_RESULT),
        arguments(Twins.CLAIMS_BEFORE_TAIL, FenceAgainstDispatch.class, WRONG_RESULT),
        arguments(Twins.SETTLED_BEFORE_SETTLING, RestingClaimAgainstItsSource.class, WRONG_RESULT),
        arguments(Twins.HORIZON_BEFORE_MARK, RecordAgainstEnqueueAndDispatch.class, WRONG_RESULT),
        arguments(Twins.SETTLE_BEFORE_COMMIT, CancelAgainstTheDevice.class, WRONG_RESULT),
        arguments(Twins.SIGNAL_IN_TWO_STEPS, SignalAgainstFailure.class, WRONG_RESULT),
        arguments(Twins.TRIGGER_LOOKS_BEFORE_IT_IS_SPENT, SubmitAgainstTrigger.class, WRONG_RESULT),
        arguments(
            Twins.PAUSE_WATCHED_ONLY_WHILE_IT_LASTS, PauseAgainstCatchingUp.class, WRONG_RESULT),
        arguments(Twins.TIDIED_BEFORE_THE_PROGRESS, ProgressAgainstTidying.class, WRONG_RESULT),
        arguments(Twins.PERMIT_REVOKED_BEFORE_THE_DRAIN, DrainAgainstTheOwner.class, WRONG_RESULT),
        arguments(Twins.STAGE_UNLISTED_BEFORE_IT_RUNS, StageAgainstDrain.class, WRONG_RESULT),
        arguments(
            Twins.STAGE_UNLISTED_BEFORE_IT_RUNS, ForeignStageAgainstDrain.class, WRONG_RESULT),
        arguments(Twins.SOURCE_OVER_AFTER_THE_LOOK, DerivingAgainstRelease.class, WRONG_RESULT),
        arguments(Twins.STREAM_COUNTED_AFTER_THE_CHECK, NewStreamAgainstDrain.class, WRONG_RESULT),
        arguments(
            Twins.PERMIT_TAKEN_AFTER_THE_CHECKS,
            SharedPermitRace.PermitAgainstDrain.class,
            WRONG_RESULT),
        arguments(Twins.STOP_READ_INSIDE_THE_TURN, TurnAgainstStop.class, WRONG_RESULT),
        arguments(Twins.SUBSCRIBERS_STEP_FORGOTTEN, StepAgainstStep.class, WRONG_RESULT),
        arguments(Twins.RESOURCES_TAKEN_WITHOUT_THE_LOCK, OwnAgainstTheEnd.class, WRONG_RESULT),
        arguments(Twins.COUNTED_BEFORE_SETTLING, TotalsAgainstCompletion.class, WRONG_RESULT),
        arguments(
            Twins.ROOM_WAITS_READ_BEFORE_THE_SEAL, RoomWaitRace.AgainstClose.class, WRONG_RESULT),
        arguments(Twins.SOURCES_READ_BEFORE_THE_POSITION, SettledAgainstCancel.class, WRONG_RESULT),
        arguments(Twins.WAIT_BEFORE_ITS_SIGNAL, DeviceWaitOnABlockingDriver.class, WRONG_RESULT),
        arguments(Twins.JOB_READ_BEFORE_ITS_RELEASE, MovingQueueChangesThreads.class, WRONG_RESULT),
        arguments(Twins.JOBS_READ_BEFORE_GOING_IDLE, JobAgainstAStuckThread.class, WRONG_RESULT),
        arguments(Twins.PROMISES_READ_BEFORE_REGISTERING, LoanAgainstAPromise.class, WRONG_RESULT),
        arguments(Twins.INBOX_EMPTIED_BEFORE_THE_RELEASE, KeyGoesIdle.class, WRONG_RESULT),
        arguments(Twins.BATCH_RECALLED_IN_TWO_STEPS, BeginAgainstRecall.class, WRONG_RESULT),
        arguments(Twins.RUN_GOES_ON_AFTER_ITS_RECALL, RecallAgainstARun.class, WRONG_RESULT),
        arguments(Twins.INBOX_REVOKED_IN_TWO_STEPS, PushAgainstRevocation.class, WRONG_RESULT),
        arguments(Twins.ALERTS_READ_ONLY_UNDER_THE_LOCK, AlertAgainstUnlock.class, WRONG_RESULT),
        arguments(Twins.NEWS_OF_A_STEP_IGNORED, BranchesAgainstEachOther.class, WRONG_RESULT),
        arguments(Twins.STAND_IN_WOKEN_TOO_SOON, StandInAgainstTheFirstTurn.class, HANG),
        arguments(Twins.WOKEN_BEFORE_THE_FLIP, ClusterFallsAsleep.class, HANG),
        arguments(Twins.WAITS_FOR_THE_TOKEN, ThreeThreadsAtTheToken.class, HANG));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("controls")
  void aBrokenTwinIsCaught(Twin twin, Class<?> race, String verdict) throws Exception {
    ChildJvm.Result result = explore(twin.compileInto(folder), race);

    assertThat(result.passed()).as(result.output()).isFalse();
    assertThat(result.output()).contains(verdict, "The following interleaving leads to the error");
  }

  @Test
  void aFailingScheduleReplays() throws Exception {
    ChildJvm jvm = Twins.CLAIMS_BEFORE_TAIL.compileInto(folder);

    String first = explore(jvm, FenceAgainstDispatch.class).output();
    String second = explore(jvm, FenceAgainstDispatch.class).output();

    assertThat(first)
        .containsSubsequence("-Drace=FenceAgainstDispatch", "takeIn()", "switch", "acceptedTail()");
    assertThat(scheduleIn(second)).isEqualTo(scheduleIn(first));
  }

  private static String scheduleIn(String output) {
    return output.substring(
        output.indexOf("failed at schedule"), output.indexOf("Exception stack traces"));
  }

  /** Another JDK may number the schedules differently, hence a budget to spare. */
  private static ChildJvm.Result explore(ChildJvm jvm, Class<?> race) throws Exception {
    return jvm.withOptions(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dschedules=3000",
            "-Dlincheck.logLevel=ERROR")
        .run(Explorer.class, race.getName());
  }
}
