package dev.fenceline.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.Twin;
import dev.fenceline.proofs.Twins;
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
        arguments(Twins.NO_FENCE_AFTER_THE_TAIL, NoCommandIsLeftBehind.class),
        arguments(Twins.NO_FENCE_AFTER_THE_TAIL, EnqueueAgainstClose.class),
        arguments(Twins.NO_FENCE_AFTER_A_PADDED_STORE, DoorbellAgainstClear.class),
        arguments(Twins.TAIL_BEFORE_SLOT, OrderWithinAQueue.class),
        arguments(Twins.TAIL_BEFORE_SLOT, VisibleToTheCommand.class),
        arguments(Twins.SLOT_CLAIMED_WITHOUT_A_COMPARISON, SharedProducers.class),
        arguments(Twins.TOKEN_RELEASED_IN_TWO_STEPS, DispatchToken.class),
        arguments(Twins.VALUE_READ_BEFORE_REGISTERING, WaiterAgainstCounter.class),
        arguments(Twins.HORIZON_BEFORE_MARK, RecordAgainstDispatch.class),
        arguments(Twins.CLAIMS_BEFORE_TAIL, FencePrecedence.class),
        arguments(Twins.FREEZE_OVERWRITES_GRANT, CancelAgainstRun.class),
        arguments(Twins.INBOX_EMPTIED_BEFORE_THE_RELEASE, KeyIdleAgainstArrival.class),
        arguments(Twins.BATCH_RECALLED_IN_TWO_STEPS, RecallAgainstBegin.class),
        arguments(Twins.STOP_READ_BEFORE_THE_QUEUE_IS_LISTED, ScopeStopAgainstNewQueue.class),
        arguments(Twins.OLD_BARRIER_ORDER, ClusterKeepsOneGeneration.class));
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
