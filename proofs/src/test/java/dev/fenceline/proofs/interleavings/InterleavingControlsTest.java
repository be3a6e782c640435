package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.ClusterTwins;
import dev.fenceline.proofs.LostRace;
import dev.fenceline.proofs.TimedTwins;
import dev.fenceline.proofs.Twin;
import dev.fenceline.proofs.WrongOrder;
import dev.fenceline.proofs.WrongRule;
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

/** Each race that passes the shipped classes must catch a twin that breaks its protocol. */
@Tag("slow")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class InterleavingControlsTest {
  private static final String WRONG_RESULT = "Invalid execution results";
  private static final String HANG = "The execution has hung";

  @TempDir Path folder;

  /** Each control takes a JVM of its own, so the rest are left to the stress profile. */
  static List<Arguments> controls() {
    return List.of(
        arguments(WrongOrder.CLAIMS_BEFORE_TAIL, FenceAgainstDispatch.class, WRONG_RESULT),
        arguments(
            WrongOrder.COMPLETION_BEFORE_FAILURE, FailureAgainstItsDependants.class, WRONG_RESULT),
        arguments(
            WrongOrder.LAST_LOOK_BEFORE_UNWATCHING, EnqueueAgainstGoingIdle.class, WRONG_RESULT),
        arguments(WrongOrder.RELEASE_BEFORE_SETTLING, TwoWaitersAgainstCompletion.class, HANG),
        arguments(WrongRule.WAITS_FOR_THE_TOKEN, ThreeThreadsAtTheToken.class, HANG),
        arguments(
            LostRace.SEAL_CHECKED_ONLY_BEFORE_CLAIMING,
            SharedEnqueuesAgainstClose.class,
            WRONG_RESULT),
        arguments(LostRace.SEGMENT_ADDED_TWICE, WritersAgainstGrowth.class, WRONG_RESULT),
        arguments(LostRace.PAUSED_WITHOUT_THE_GRANT, PauseAgainstAbort.class, WRONG_RESULT),
        arguments(LostRace.SIGNAL_IN_TWO_STEPS, SignalAgainstFailure.class, WRONG_RESULT),
        arguments(LostRace.CROWD_MADE_TWICE, WaitersAgainstEachOther.class, WRONG_RESULT),
        arguments(TimedTwins.COUNT_NOT_LINKED, CheckAgainstAnEarlierFault.class, WRONG_RESULT),
        arguments(
            WrongOrder.SOURCES_READ_BEFORE_THE_POSITION, SettledAgainstCancel.class, WRONG_RESULT),
        arguments(ClusterTwins.WOKEN_BEFORE_THE_FLIP, ClusterFallsAsleep.class, HANG));
  }

  static List<Arguments> furtherControls() {
    return List.of(
        arguments(
            WrongOrder.SETTLED_BEFORE_SETTLING, RestingClaimAgainstItsSource.class, WRONG_RESULT),
        arguments(WrongOrder.SETTLE_BEFORE_COMMIT, CancelAgainstTheDevice.class, WRONG_RESULT),
        arguments(
            LostRace.INBOX_INDEX_TAKEN_IN_TWO_STEPS, AddersAgainstMoreRoom.class, WRONG_RESULT),
        arguments(WrongOrder.SETTLE_BEFORE_COMMIT, TimestampAgainstCancel.class, WRONG_RESULT),
        arguments(WrongOrder.FREEZE_OVERWRITES_GRANT, CancelAgainstTheDevice.class, WRONG_RESULT),
        arguments(WrongOrder.TAIL_BEFORE_SEAL, CloseAgainstEnqueueAndDispatch.class, WRONG_RESULT),
        arguments(
            WrongOrder.TOKEN_RELEASED_IN_TWO_STEPS, ThreeThreadsAtTheToken.class, WRONG_RESULT),
        arguments(
            WrongOrder.HORIZON_BEFORE_MARK, RecordAgainstEnqueueAndDispatch.class, WRONG_RESULT),
        arguments(WrongOrder.SIGNAL_BEFORE_ARRIVAL, TwoArrivalsAgainstDispatch.class, WRONG_RESULT),
        arguments(
            WrongOrder.LOSS_CHECKED_BEFORE_OPENING,
            LossAgainstOpenAndCompletion.class,
            WRONG_RESULT),
        arguments(WrongOrder.WAKE_UP_TAKEN_AFTER_LOOKING, HostFallsAsleep.class, WRONG_RESULT),
        arguments(WrongOrder.WOKEN_CLEARED_AFTER_SERVING, WorkerFallsAsleep.class, WRONG_RESULT),
        arguments(
            WrongOrder.VALUE_BEFORE_REGISTERING, FailureAgainstItsDependants.class, WRONG_RESULT),
        arguments(WrongOrder.WAKE_BEFORE_CLOSING, FullQueueAgainstClose.class, HANG),
        arguments(
            WrongRule.RESET_HIDES_THE_FAILURE,
            ResetAgainstOwnerAndLateCompletion.class,
            WRONG_RESULT),
        arguments(
            WrongRule.TIMEOUT_LEAVES_ITS_WAITER, TimeoutAgainstAnotherFence.class, WRONG_RESULT),
        arguments(
            WrongOrder.TAIL_BEFORE_THE_ABORT_CLOSES,
            AbortAgainstEnqueueAndTheDevice.class,
            WRONG_RESULT),
        arguments(WrongOrder.STOP_BEFORE_DRAINING, CloseAgainstEnqueueOnTheHost.class, HANG),
        arguments(WrongOrder.POLLER_WOKEN_BEFORE_FLUSH, PollerAgainstFlush.class, WRONG_RESULT),
        arguments(
            WrongOrder.WAIT_BEFORE_ITS_SIGNAL, DeviceWaitOnABlockingDriver.class, WRONG_RESULT),
        arguments(WrongRule.POLL_NEVER_TIDIES, PollerAgainstFlush.class, WRONG_RESULT),
        arguments(WrongRule.HELD_WAIT_NOT_WATCHED, WaitAcrossHostThreads.class, WRONG_RESULT),
        arguments(WrongRule.ROOM_SIGNALLED_LATE, FullQueueOnTheHost.class, HANG),
        arguments(
            WrongOrder.FIRST_SLOT_UNPACKED_FIRST,
            SharedAbortAgainstTheDispatcher.class,
            WRONG_RESULT),
        arguments(
            LostRace.ABORT_PASSES_AN_UNFILLED_SLOT, SharedEnqueueAgainstAbort.class, WRONG_RESULT),
        arguments(
            WrongOrder.ANNOUNCED_BEFORE_FILLING,
            SharedEnqueuesAgainstGoingIdle.class,
            WRONG_RESULT),
        arguments(
            LostRace.RESET_HIDES_A_SHARED_FAILURE, SharedEnqueueAgainstReset.class, WRONG_RESULT),
        arguments(
            LostRace.SHOWN_BEFORE_CLAIMS_WAKE, RestingClaimAgainstSignals.class, WRONG_RESULT),
        arguments(LostRace.SIGNAL_WITHOUT_A_GRANT, QueuedSignalAgainstCancel.class, WRONG_RESULT),
        arguments(LostRace.CALLBACK_WITHOUT_A_GRANT, CallbackAgainstCancel.class, WRONG_RESULT),
        arguments(
            LostRace.EARLY_FAILURE_CHECKED_ONLY_BEFORE_WATCHING,
            AbortAgainstAForeignDependant.class,
            WRONG_RESULT),
        arguments(LostRace.OUTCOME_NOT_VOUCHED_FOR, WatchdogAgainstCompletion.class, WRONG_RESULT),
        arguments(
            LostRace.FAILURE_ADDED_TO_A_CLOSED_COUNT,
            BarrierAgainstALaterFailure.class,
            WRONG_RESULT),
        arguments(LostRace.QUEUES_READ_ONLY_ONCE, CloseAgainstASignalOnItsWay.class, WRONG_RESULT),
        arguments(LostRace.MISS_IN_TWO_STEPS, RenewalAgainstExpiry.class, WRONG_RESULT),
        arguments(
            LostRace.RETURNED_TASK_ALSO_REJECTED, ShutdownNowAgainstSubmit.class, WRONG_RESULT),
        arguments(LostRace.REFUSED_HOLD_NEVER_FREES, CloseAgainstHolders.class, WRONG_RESULT),
        arguments(
            TimedTwins.STEP_MISSES_AN_ARRIVAL, StepAgainstAnotherProducer.class, WRONG_RESULT),
        arguments(TimedTwins.ROOM_ONLY_ONCE_FIRED, FullQueueOnATimedDevice.class, HANG),
        arguments(
            WrongOrder.PROMISE_WITHDRAWN_BEFORE_THE_FAILURE,
            SettledAgainstASkippedSignal.class,
            WRONG_RESULT),
        arguments(
            WrongOrder.FAILURES_READ_BEFORE_THE_TIMER_STOPS,
            FailureAgainstTheLogTimer.class,
            WRONG_RESULT),
        arguments(
            LostRace.SIGNAL_COVERS_ONLY_THE_TAIL_IT_FIRST_SAW,
            SharedSignalAgainstEnqueue.class,
            WRONG_RESULT),
        arguments(ClusterTwins.WOKEN_BEFORE_THE_BREAK, BreakAgainstSleepers.class, HANG));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("controls")
  void aBrokenTwinIsCaught(Twin twin, Class<?> race, String verdict) throws Exception {
    ChildJvm.Result result = explore(twin.compileInto(folder), race);

    assertThat(result.passed()).as(result.output()).isFalse();
    assertThat(result.output()).contains(verdict, "The following interleaving leads to the error");
  }

  @Tag("stress")
  @ParameterizedTest(name = "{0}")
  @MethodSource("furtherControls")
  void soIsEveryOther(Twin twin, Class<?> race, String verdict) throws Exception {
    aBrokenTwinIsCaught(twin, race, verdict);
  }

  @Test
  void aFailingScheduleReplays() throws Exception {
    ChildJvm jvm = WrongOrder.CLAIMS_BEFORE_TAIL.compileInto(folder);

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
        .run(Explorer.class, race.getSimpleName());
  }
}
