package dev.fenceline.device.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;

@Tag("proof")
class RejectionTest {
  /** Set by the test before it runs the kit. */
  private static volatile Defect current;

  @ParameterizedTest
  @EnumSource
  void theKitRejectsADeviceThat(Defect defect) {
    current = defect;

    List<Throwable> failures =
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectMethod(Defective.class, defect.test))
            .execute()
            .testEvents()
            .failed()
            .map(
                event ->
                    event
                        .getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow())
            .toList();

    assertThat(failures).hasSize(1);
    assertThat(failures.get(0))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(defect.finding);
  }

  /** Nested, so that the build does not run it on its own. */
  static final class Defective extends DeviceConformance<Runnable> {
    @Override
    protected Fixture<Runnable> newFixture() {
      return new RunnableFixture(new PlainDevice(current)) {
        @Override
        public Duration patience() {
          return Duration.ofSeconds(current.isFoundByWaiting() ? 4 : 10);
        }
      };
    }
  }
}
