package dev.fenceline.executor.programs;

import static net.jqwik.api.Arbitraries.integers;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.fenceline.executor.Priority;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.QuietLog;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** {@code -Dprograms=N} sets the number of tries. A failure is shrunk and printed. */
@Tag("proof")
public class RandomProgramsTest {
  /** So near that most programs cross the power of two. */
  private static final int LEAD = 12;

  @BeforeProperty
  void silenceTheLog() {
    QuietLog.install();
  }

  @AfterProperty
  void restoreTheLog() {
    QuietLog.uninstall();
  }

  @Property(seed = "1")
  void aFewBusyQueuesFollowTheModel(@ForAll("fewQueues") Program program) {
    check(program);
  }

  @Property(seed = "2")
  void upToSixteenQueuesFollowTheModel(@ForAll("manyQueues") Program program) {
    check(program);
  }

  @Provide
  Arbitrary<Program> fewQueues() {
    return programs(4, 120);
  }

  @Provide
  Arbitrary<Program> manyQueues() {
    return programs(16, 300);
  }

  private static void check(Program program) {
    assertTimeoutPreemptively(Duration.ofMinutes(1), () -> Interpreter.run(program));
  }

  private static Arbitrary<Program> programs(int mostQueues, int mostSteps) {
    Arbitrary<Long> firstPositions =
        Combinators.combine(Arbitraries.of(0L, 1L << 31, 1L << 32), upTo(LEAD))
            .as((boundary, lead) -> Math.max(0, boundary - lead));
    return Combinators.combine(
            Arbitraries.of(DeviceKind.class),
            Arbitraries.of(1, 2, 3, 4),
            Arbitraries.of(16, 2, 1),
            firstPositions,
            listOf(queueOptions(), mostQueues),
            listOf(steps(), mostSteps))
        .as(Program::new);
  }

  private static Arbitrary<Program.QueueOptions> queueOptions() {
    return Combinators.combine(
            upTo(11),
            Arbitraries.of(8, 5, 4, 3, 2, 1, 24),
            Arbitraries.of(64, 3, 2, 1),
            Arbitraries.of(false, true),
            Arbitraries.of(false, false, true),
            Arbitraries.of(Priority.NORMAL, Priority.NORMAL, Priority.HIGH),
            Arbitraries.frequency(
                Tuple.of(4, Program.Policy.FAIL_FAST),
                Tuple.of(1, Program.Policy.FAIL_AT_BARRIER),
                Tuple.of(1, Program.Policy.HANDLER)))
        .as(Program.QueueOptions::new);
  }

  private static Arbitrary<Program.Step> steps() {
    Arbitrary<Program.Action> actions =
        Arbitraries.frequency(
            Stream.of(Program.Action.values())
                .map(action -> Tuple.of(action.weight, action))
                .toList());
    return Combinators.combine(actions, upTo(47), upTo(255)).as(Program.Step::new);
  }

  private static <T> Arbitrary<List<T>> listOf(Arbitrary<T> element, int longest) {
    return element
        .withoutEdgeCases()
        .list()
        .ofMinSize(1)
        .ofMaxSize(longest)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  private static Arbitrary<Integer> upTo(int most) {
    return integers().between(0, most).withDistribution(RandomDistribution.uniform());
  }
}
