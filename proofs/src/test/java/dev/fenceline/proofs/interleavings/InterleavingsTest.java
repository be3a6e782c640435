package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.fenceline.executor.core.AppendAgainstSeal;
import dev.fenceline.executor.core.GrantAgainstFreeze;
import dev.fenceline.executor.core.GrantAgainstStop;
import dev.fenceline.executor.core.TwoFailuresOfAnEpoch;
import dev.fenceline.executor.event.DerivingAgainstRelease;
import dev.fenceline.executor.event.SubmitAgainstTrigger;
import dev.fenceline.executor.event.WaiterAgainstContinuation;
import dev.fenceline.executor.keyed.BeginAgainstRecall;
import dev.fenceline.executor.keyed.PushAgainstRevocation;
import dev.fenceline.executor.rig.Race;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Drace=Name} explores one race alone, and {@code -Dschedules=N} sets the depth. */
@Tag("slow")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class InterleavingsTest {
  /** No search of a single class comes near this. */
  private static final int EXHAUSTIVE_LIMIT = 300_000;

  @Test
  void everyScheduleOfEachSmallClass() throws Exception {
    exhaust(
        List.of(
            TwoThreadsAtTheToken.class,
            WriterAgainstSeal.class,
            WakeAgainstServiceLoop.class,
            WaiterAgainstAdvance.class,
            TwoAddersToAnInbox.class,
            PushAgainstDrain.class,
            TwoFirstMarks.class,
            CloseAgainstHolders.class,
            GrantAgainstFreeze.class,
            BeginAgainstRecall.class,
            AppendAgainstSeal.class));
  }

  @Test
  void racesInWhichNoThreadMayWaitForAnother() throws Exception {
    explore(
        List.of(
            FenceAgainstDispatch.class,
            RestingClaimAgainstItsSource.class,
            FailureAgainstItsDependants.class,
            CancelAgainstTheDevice.class,
            GrantAgainstStop.class,
            TwoFailuresOfAnEpoch.class,
            CloseAgainstEnqueueAndDispatch.class,
            AbortAgainstEnqueueAndTheDevice.class,
            PauseAgainstAbort.class,
            ResetAgainstOwnerAndLateCompletion.class,
            ThreeThreadsAtTheToken.class,
            RecordAgainstEnqueueAndDispatch.class,
            EnqueueAgainstGoingIdle.class,
            TwoArrivalsAgainstDispatch.class,
            AddersAgainstMoreRoom.class,
            AnnouncementAgainstTheEnd.class,
            SliceEndAgainstTidying.class,
            FenceAgainstItsSettling.class,
            LossAgainstOpenAndCompletion.class));
  }

  @Test
  void racesOfSharedQueuesTimelinesAndOversight() throws Exception {
    explore(
        List.of(
            SharedEnqueuesAgainstClose.class,
            CustodyAgainstClose.class,
            SharedAbortAgainstTheDispatcher.class,
            SharedEnqueueAgainstReset.class,
            SharedEnqueuesAgainstGoingIdle.class,
            SharedPermitRace.PermitAgainstClose.class,
            SharedPermitRace.PermitAgainstCancel.class,
            SharedPermitRace.PermitAgainstDrain.class,
            WritersAgainstGrowth.class,
            SignalAgainstFailure.class,
            RestingClaimAgainstSignals.class,
            PauseAgainstCatchingUp.class,
            QueuedSignalAgainstCancel.class,
            CallbackAgainstCancel.class,
            AbortAgainstAForeignDependant.class,
            WatchdogAgainstCompletion.class,
            BarrierAgainstALaterFailure.class,
            CloseAgainstASignalOnItsWay.class,
            RenewalAgainstExpiry.class,
            ShutdownNowAgainstSubmit.class,
            CheckAgainstAnEarlierFault.class,
            TimestampAgainstCancel.class,
            SettledAgainstCancel.class,
            RoomWaitRace.AgainstClose.class,
            RoomWaitRace.AgainstCompletion.class,
            TotalsAgainstCompletion.class,
            SharedSignalAgainstEnqueue.class,
            SettledAgainstASkippedSignal.class,
            FailureAgainstTheLogTimer.class,
            WaitersAgainstEachOther.class,
            WaiterAgainstContinuation.class));
  }

  @Test
  void racesOfSubmitsDrainsAndBorrowedThreads() throws Exception {
    explore(
        List.of(
            SubmitAgainstTrigger.class,
            DerivingAgainstRelease.class,
            ProgressAgainstTidying.class,
            WithdrawalAgainstTheDevice.class,
            DrainAgainstTheOwner.class,
            NewStreamAgainstDrain.class,
            StageAgainstDrain.class,
            ForeignStageAgainstDrain.class,
            ItemsAgainstTheirRequest.class,
            StepAgainstStep.class,
            TurnAgainstStop.class));
  }

  @Test
  void racesOfMovingQueuesAndLoans() throws Exception {
    explore(
        List.of(
            MovingQueueChangesThreads.class,
            JobAgainstAStuckThread.class,
            LoanAgainstAPromise.class));
  }

  @Test
  void racesOfGraphs() throws Exception {
    explore(List.of(BranchesAgainstEachOther.class, CancelAgainstALaunch.class));
  }

  @Test
  void racesOfKeys() throws Exception {
    explore(
        List.of(
            KeyGoesIdle.class,
            PushAgainstRevocation.class,
            RecallAgainstTheBatch.class,
            RecallAgainstARun.class,
            AlertAgainstUnlock.class,
            FullKeyAgainstClose.class));
  }

  @Test
  void racesWhoseThreadsPark() throws Exception {
    explore(
        List.of(
            HostFallsAsleep.class,
            StandInAgainstTheFirstTurn.class,
            StandInAgainstStop.class,
            OwnAgainstTheEnd.class,
            WorkerFallsAsleep.class,
            TwoWaitersAgainstCompletion.class,
            TimeoutAgainstAnotherFence.class,
            FullQueueAgainstClose.class,
            FullQueueOnTheHost.class,
            SharedEnqueueAgainstAbort.class,
            WaitAcrossHostThreads.class,
            CloseAgainstEnqueueOnTheHost.class,
            DeviceWaitOnABlockingDriver.class,
            PollerAgainstFlush.class,
            StepAgainstAnotherProducer.class,
            FullQueueOnATimedDevice.class,
            ClusterFallsAsleep.class,
            BreakAgainstSleepers.class));
  }

  private static void explore(List<Class<? extends Race>> races) throws Exception {
    List<ActorOrder> orders =
        chosen(races)
            .flatMap(race -> Stream.of(new ActorOrder(race, false), new ActorOrder(race, true)))
            .toList();

    Map<ActorOrder, Integer> schedules = Explorer.explore(orders, Explorer.SCHEDULES);

    // A checker that has lost sight of the threads runs one schedule, and passes it.
    assertThat(schedules).hasSameSizeAs(orders);
    assertThat(schedules.values()).containsOnly(Explorer.SCHEDULES);
  }

  /** Lincheck stops short of its budget only when it has run out of schedules. */
  private static void exhaust(List<Class<? extends Race>> races) throws Exception {
    List<ActorOrder> orders = chosen(races).map(race -> new ActorOrder(race, false)).toList();

    Map<ActorOrder, Integer> schedules = Explorer.explore(orders, EXHAUSTIVE_LIMIT);

    System.out.println("all schedules: " + schedules);
    assertThat(schedules).hasSameSizeAs(orders);
    assertThat(schedules.values()).allMatch(count -> count > 10 && count < EXHAUSTIVE_LIMIT);
  }

  private static Stream<Class<? extends Race>> chosen(List<Class<? extends Race>> races) {
    String only = System.getProperty("race");
    List<Class<? extends Race>> chosen =
        races.stream().filter(race -> only == null || race.getSimpleName().equals(only)).toList();
    assumeFalse(chosen.isEmpty(), "the chosen race is not among these");
    return chosen.stream();
  }
}
