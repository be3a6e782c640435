package dev.fenceline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.executor.programs.RandomProgramsTest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * The random programs that pass the shipped classes must catch a twin, and for the right reason.
 */
@Tag("slow")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ProgramControlsTest {
  @TempDir Path folder;

  static List<Arguments> controls() {
    return List.of(
        arguments(Twins.CLAIMS_NEVER_REST, "[G5"),
        arguments(Twins.CREDITS_IGNORED, "[G6"),
        arguments(Twins.FAILURE_SWALLOWED, "[G7"),
        arguments(Twins.FUTURE_HIDES_THE_FAILURE, "[G12"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("controls")
  void aBrokenTwinIsCaught(Twin twin, String reason) throws Exception {
    assertThat(outputOf(twin, RandomProgramsTest.class.getName()))
        .containsPattern("caught: [^\\n]*" + Pattern.quote(reason));
  }

  @Test
  void aPoolWhoseWaitCanBeDroppedPutsABufferInTwoUses() throws Exception {
    assertThat(
            outputOf(Twins.POOLS_WAIT_DROPPED_BY_A_CANCEL, "dev.fenceline.executor.BufferPoolTest"))
        .containsPattern("caught: [^\\n]*two uses");
  }

  private String outputOf(Twin twin, String testClass) throws Exception {
    return twin.compileInto(folder)
        .withOptions("-XX:TieredStopAtLevel=1", "-Djqwik.shrinking.default=OFF")
        .run(Launch.class, testClass)
        .output();
  }

  /** Prints why each property fails. */
  public static final class Launch {
    private Launch() {}

    public static void main(String[] args) {
      SummaryGeneratingListener results = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(args[0]))
                  .build(),
              results);
      results
          .getSummary()
          .getFailures()
          .forEach(failure -> System.out.println("caught: " + failure.getException()));
    }
  }
}
