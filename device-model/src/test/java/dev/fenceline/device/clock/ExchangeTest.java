package dev.fenceline.device.clock;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExchangeTest {
  private static final long OUT = 3000;
  private static final long BACK = 21_000;

  private final TrueClock asker = new TrueClock(-3000, 0, 20, 0);
  private final TrueClock answerer = new TrueClock(6_000_000, 0, 20, 0);
  private final Exchange exchange =
      new Exchange(
          asker.read(1e6),
          answerer.read(1e6 + OUT),
          answerer.read(1e6 + OUT + 50_000),
          asker.read(1e6 + OUT + 50_000 + BACK));

  @Test
  void theRoundTripIsExactWhateverTheOffset() {
    assertThat(exchange.roundTrip()).isEqualTo(Duration.ofNanos(OUT + BACK));
  }

  @Test
  void onALopsidedLinkHalfTheRoundTripIsWrongAndTheIntervalIsRight() {
    Correlation ofAsker = correlate(asker);
    Correlation ofAnswerer = correlate(answerer);
    long half = exchange.roundTrip().toNanos() / 2;

    Interval outbound = exchange.outbound(ofAsker, ofAnswerer);
    Interval inbound = exchange.inbound(ofAsker, ofAnswerer);

    assertThat(List.of(outbound.contains(OUT), inbound.contains(BACK))).containsOnly(true);
    assertThat(List.of(outbound.contains(half), inbound.contains(half))).containsOnly(false);
    assertThat(outbound.radius()).isLessThan(2000);
  }

  private static Correlation correlate(TrueClock clock) {
    Correlation correlation = Correlation.of(clock.domain);
    clock.sample(correlation, 0, 500, () -> 200, () -> 600);
    return correlation;
  }
}
