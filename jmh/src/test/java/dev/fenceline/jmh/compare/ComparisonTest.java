package dev.fenceline.jmh.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.jmh.peers.Peer;
import dev.fenceline.jmh.scenarios.Alone;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.runner.options.TimeValue;

class ComparisonTest {
  private static final Entrant CALL = Entrant.of(Alone.class, "call");

  /** Each scenario throws unless all its commands ran. Nothing here judges a time. */
  @Test
  @Tag("slow")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void everyEntrantRunsAndEveryRowIsReported() throws Exception {
    System.setProperty("jmh.ignoreLock", "true");
    Comparison comparison = new Comparison("");
    comparison.runRound(
        options ->
            options
                .forks(0)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(20))
                .param("waiters", "100"),
        progress -> {});

    assertThat(comparison.table()).hasSize(2 + Targets.all().size());
    assertThat(comparison.chart()).contains("beside a flood, p99");
  }

  @ParameterizedTest
  @CsvSource({"RATE, POLLING, 0.1, 0.05, 0.2", "MEDIAN, NETTY, 2, 1, 3"})
  void theBestPeerIsTheOneThatIsHardestToBeat(
      Figure figure, Peer best, double median, double least, double most) {
    Outcome outcome = outcomeOf(figure, List.of(Peer.POLLING, Peer.NETTY), 1);

    assertThat(outcome.best()).isEqualTo(CALL.on(best));
    assertThat(List.of(outcome.median(), outcome.least(), outcome.most()))
        .containsExactly(median, least, most);
  }

  @ParameterizedTest
  @CsvSource({
    "true, 1, met",
    "true, 2, unsettled",
    "true, 3.5, missed",
    "true, NaN, ''",
    "false, 2, met",
    "false, 0.5, missed"
  })
  void aVerdictNeedsEveryRoundToAgree(boolean hasPeer, double target, String verdict) {
    assertThat(
            outcomeOf(Figure.MEDIAN, hasPeer ? List.of(Peer.NETTY) : List.of(), target).verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({"RATE, 10, 5, 4.9", "MEDIAN, 5, 10, 10.1"})
  void theHeatKeepsThePeersThatCameCloseToTheBest(
      Figure figure, double best, double close, double far) {
    List<Entrant> peers = CALL.onEach(List.of(Peer.POLLING, Peer.NETTY, Peer.FUTURES));
    double[] heat = {far, best, close};
    Row row = new Row("group", "title", figure, CALL.on(Peer.FENCELINE), peers, 1);

    assertThat(row.afterTheHeat((peer, any) -> new double[] {heat[peers.indexOf(peer)]}).peers())
        .isEqualTo(peers.subList(1, 3));
  }

  private static Outcome outcomeOf(Figure figure, List<Peer> peers, double target) {
    Map<Entrant, double[]> rounds =
        Map.of(
            CALL.on(Peer.FENCELINE),
            new double[] {1, 2, 1},
            CALL.on(Peer.NETTY),
            new double[] {3, 4, 1},
            CALL.on(Peer.POLLING),
            new double[] {10, 10, 20});
    return Outcome.of(
        new Row("group", "title", figure, CALL.on(Peer.FENCELINE), CALL.onEach(peers), target),
        (entrant, any) -> rounds.get(entrant));
  }
}
