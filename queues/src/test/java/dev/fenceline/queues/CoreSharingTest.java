package dev.fenceline.queues;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoreSharingTest {
  private final CoreSharing sharing = new CoreSharing();

  @ParameterizedTest
  @CsvSource({"250, 1500", "1050, 3900"})
  void aLoneYieldIsToldFromASwitchWhateverItCosts(long lone, long switching) {
    assertThat(sharing.ranThePartner(lone)).isFalse();
    assertThat(sharing.ranThePartner(switching)).isTrue();
    assertThat(sharing.ranThePartner(2 * lone)).isFalse();
  }

  @Test
  void aThreadThatKeepsTheCoreIsNoPartner() {
    sharing.ranThePartner(300);

    assertThat(sharing.ranThePartner(3_000_000)).isFalse();
  }

  @Test
  void aClockThatHasNotMovedTeachesNothing() {
    sharing.ranThePartner(0);

    assertThat(sharing.ranThePartner(1000)).isFalse();
  }
}
