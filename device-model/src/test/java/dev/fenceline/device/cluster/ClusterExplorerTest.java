package dev.fenceline.device.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("proof")
class ClusterExplorerTest {
  private final List<String> lines = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SHIPPED 2x2 5   | []
          SHIPPED 2x4 5   | []
          SHIPPED 3x2 5   | []
          SHIPPED 4x1 9   | []
          SHIPPED 1x4 5   | []
          SHIPPED 1x1 5   | []
          SWAPPED 2x2 1   | [different generations, deadlock]
          SWAPPED 2x1 5   | []
          NO_STEP_2 2x2 1 | [different generations, left before all entered, deadlock]
          NO_STEP_6 2x2 1 | []
          NO_STEP_6 2x2 5 | [different generations, early release, left before all entered, deadlock]
          ONE_SLOT 2x1 5  | [deadlock]
          """)
  void eachVariantGetsItsVerdictAndEveryCounterexampleReplays(String problem, String hazards) {
    Search.Verdict verdict = Search.explore(Problem.parse(problem));

    assertThat(verdict.hazards().keySet()).hasToString(hazards);
    verdict
        .hazards()
        .forEach((hazard, schedule) -> assertThat(schedule.replay(lines::add)).contains(hazard));
  }

  @Test
  @Tag("stress")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void fourGroupsOfTwoAreSafeForFiveRounds() {
    Search.Verdict verdict = Search.explore(Problem.parse("SHIPPED 4x2 5"));

    assertThat(verdict.hazards()).isEmpty();
    assertThat(verdict.states()).isGreaterThan(1_000_000);
  }

  /**
   * Both groups pass the local barrier: 2 arrivals and the leader's wait each. Both leaders load
   * and signal. One then waits and stores, and its follower ends its wait and loads: 6 + 4 + 2 + 2.
   */
  @Test
  void theOriginalBugTakesFourteenMoves() {
    Schedule schedule =
        Search.explore(Problem.parse("SWAPPED 2x2 1")).hazards().get(Hazard.DIFFERENT_GENERATIONS);

    assertThat(schedule.places()).hasSize(14);
  }

  /** Two lone members take 4 steps each, and neither ends its third before the other's second. */
  @Test
  void theSearchVisitsEveryStateOnce() {
    assertThat(Search.explore(Problem.parse("SHIPPED 2x1 1")).states())
        .isEqualTo(5 * 5 - 2 * 2 * 2);
  }

  @Test
  void aSnapshotKnowsEveryRegister() {
    assertThat(MemberFields.class.getDeclaredFields())
        .filteredOn(field -> !Modifier.isFinal(field.getModifiers()))
        .extracting(Field::getName)
        .containsExactlyInAnyOrder("round", "index", "generation", "localParity", "signalled");
  }

  @Test
  void thePrintedScheduleReplaysFromTheCommandLine() {
    run("swapped 2x2 1");
    List<String> explored = List.copyOf(lines);
    lines.clear();
    run(explored.get(explored.size() - 1).replace("to replay: ", ""));

    assertThat(explored.get(0)).startsWith("SWAPPED 2x2 1: different generations; deadlock");
    assertThat(lines).last().asString().contains("hazards at the end", "deadlock");
    assertThat(explored).containsSequence(lines.subList(0, lines.size() - 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FIXED 2x2 1               | NO_STEP_6
          SHIPPED 2 2               | SHIPPED 2 2
          SHIPPED 0x2 1             | groups cannot be 0
          SHIPPED 9x9 1             | cannot be 81
          SHIPPED 2x2 0             | rounds to explore cannot be 0
          SHIPPED 2x2 1 0.0,2.0     | is no member
          SHIPPED 2x2 1 0.0,0.0,0.0 | 3. member 0 of group 0
          """)
  void badInputIsNamed(String words, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(words))
        .withMessageContaining(message);
  }

  private void run(String words) {
    ClusterExplorer.run(List.of(words.split(" ")), lines::add);
  }
}
