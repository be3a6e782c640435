package dev.fenceline.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.ClusterTwins;
import dev.fenceline.proofs.LostRace;
import dev.fenceline.proofs.MissingFence;
import dev.fenceline.proofs.TimedTwins;
import dev.fenceline.proofs.Twin;
import dev.fenceline.proofs.WrongOrder;
import dev.fenceline.proofs.WrongRule;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A jcstress test must catch a twin. That takes luck, so only the stress profile runs this. */
@Tag("stress")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class StressControlsTest {
  private static final int MOST_RUNS = 10;
  private static final String OPTIONS =
      "-m quick -pth false -strideSize 16 -strideCount 2 -time 800 -sc false -jvmArgs -XX:+TieredCompilation -t ";
  private static final String CAUGHT = "Observed forbidden state";

  @TempDir Path folder;

  static List<Arguments> controls() {
    return List.of(
        arguments(MissingFence.AFTER_THE_TAIL, NoCommandIsLeftBehind.class),
        arguments(MissingFence.AFTER_THE_TAIL, EnqueueAgainstClose.class),
        arguments(MissingFence.AFTER_A_COUNTER, DoorbellAgainstClear.class),
        arguments(MissingFence.AFTER_A_COUNTER, WaiterAgainstCounter.class),
        arguments(MissingFence.AFTER_A_COUNTER, WorkerWakeUp.class),
        arguments(MissingFence.AFTER_THE_HORIZON, RecordAgainstDispatch.class),
        arguments(WrongOrder.HORIZON_BEFORE_MARK, RecordAgainstDispatch.class),
        arguments(WrongOrder.TAIL_BEFORE_SLOT, OrderWithinAQueue.class),
        arguments(WrongOrder.TAIL_BEFORE_SLOT, RingWrapAround.class),
        arguments(WrongOrder.TAIL_BEFORE_SLOT, VisibleToTheCommand.class),
        arguments(WrongOrder.COMPLETION_BEFORE_RUNNING, VisibleToTheSynchronizer.class),
        arguments(WrongOrder.COMPLETION_BEFORE_RUNNING, FenceIsNeverEarly.class),
        arguments(WrongOrder.VALUE_BEFORE_REGISTERING, VisibleAcrossAWait.class),
        arguments(WrongOrder.CLAIMS_BEFORE_TAIL, FencePrecedence.class),
        arguments(WrongOrder.RELEASE_BEFORE_SETTLING, WaiterWakeUp.class),
        arguments(WrongOrder.WAKE_BEFORE_CLOSING, BlockedProducerAgainstClose.class),
        arguments(WrongOrder.COMPLETION_BEFORE_RUNNING, BlockedProducerWakeUp.class),
        arguments(WrongOrder.TOKEN_RELEASED_IN_TWO_STEPS, DispatchToken.class),
        arguments(WrongOrder.TOKEN_RELEASED_IN_TWO_STEPS, CompletionAgainstDispatch.class),
        arguments(WrongOrder.COMPLETION_BEFORE_RUNNING, TimeoutAgainstCompletion.class),
        arguments(WrongOrder.COMPLETION_BEFORE_FAILURE, FailureAgainstSynchronize.class),
        arguments(WrongOrder.FREEZE_OVERWRITES_GRANT, CancelAgainstRun.class),
        arguments(WrongRule.FAILURE_SWALLOWED, ResetAgainstLateCompletion.class),
        arguments(LostRace.RELEASED_BEFORE_SHOWN, TimelineWakeUp.class),
        arguments(LostRace.SLOT_CLAIMED_WITHOUT_A_COMPARISON, SharedProducers.class),
        arguments(TimedTwins.LATE_OUTPUT_LOST, SubmitterAgainstDrain.class),
        arguments(TimedTwins.TOKEN_DROPPED_BETWEEN_MOVES, FiringAgainstFlush.class),
        arguments(TimedTwins.STEP_LEFT_TO_THE_HOLDER, TwoProducersOneDispatcher.class),
        arguments(TimedTwins.CREDIT_RETURNED_TWICE, CreditsAgainstDrain.class),
        arguments(TimedTwins.FAULT_NOT_PASSED_ON, FaultAgainstNextSubmit.class),
        arguments(TimedTwins.FAULT_NOT_PASSED_ON, FaultAgainstBarrier.class),
        arguments(TimedTwins.FAULT_NOT_PASSED_ON, FaultAgainstReset.class),
        arguments(TimedTwins.CHECK_WOKEN_BY_FIRING, FaultAgainstCheck.class),
        arguments(ClusterTwins.OLD_ORDER, ClusterKeepsOneGeneration.class),
        arguments(ClusterTwins.COUNTER_WRAPS_EARLY, ClusterCounterWraps.class),
        arguments(ClusterTwins.SLOT_NOT_AWAITED, ClusterReleasesNobodyEarly.class),
        arguments(ClusterTwins.SLOT_NOT_AWAITED, VisibleAcrossACluster.class),
        arguments(ClusterTwins.WOKEN_BEFORE_THE_FLIP, ClusterWakeUp.class),
        arguments(LostRace.BLOCK_CLAIMED_IN_TWO_STEPS, TraceIsNeverTorn.class));
  }

  /** {@code -Dstress.test=regex} picks the controls of some tests. */
  static List<Arguments> chosenControls() {
    String wanted = System.getProperty("stress.test", ".*");
    return controls().stream()
        .filter(control -> ((Class<?>) control.get()[1]).getSimpleName().matches(wanted))
        .toList();
  }

  @ParameterizedTest(name = "{1}: {0}")
  @MethodSource("chosenControls")
  void aBrokenTwinIsCaught(Twin twin, Class<?> test) throws Exception {
    ChildJvm jvm = twin.compileInto(folder);
    String output = "";
    for (int run = 0; run < MOST_RUNS && !output.contains(CAUGHT); run++) {
      output = jvm.run(StressRun.class, (OPTIONS + test.getName() + "$").split(" ")).output();
    }
    assertThat(output).contains(CAUGHT);
  }
}
