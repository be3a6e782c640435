package dev.fenceline.jmh.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.fenceline.jmh.peers.Peer;
import dev.fenceline.jmh.scenarios.RoundTrips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

class ComparisonTest {
  private static final Variant CALL = Variant.of(RoundTrips.class, "call");

  /** Each scenario throws unless all its commands ran. Nothing here judges a time. */
  @Test
  @Tag("slow")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void everyVariantRunsAndEveryRowIsReported() throws Exception {
    System.setProperty("jmh.ignoreLock", "true");
    List<Outcome> outcomes =
        new Comparison("")
            .measure(
                1,
                (variant, options) ->
                    Contender.startingAfresh(quickly(options).forks(0).param("waiters", "100")),
                progress -> {});

    assertThat(Table.of(outcomes)).hasSize(2 + Rows.all().size());
    assertThat(Chart.of(outcomes)).contains("beside a flood, p99");
  }

  @Test
  @Tag("slow")
  @EnabledOnOs(OS.LINUX)
  void aForkIsSuspendedBetweenItsTurnsAndEndsAfterTheLast() throws Exception {
    System.setProperty("jmh.ignoreLock", "true");
    try (Contender fork = new SuspendedFork(quickly(Comparison.optionsFor(CALL)), 2)) {
      ProcessHandle process = ProcessHandle.current().children().findAny().orElseThrow();
      for (int turn = 0; turn < 2; turn++) {
        await().until(() -> isSuspended(process));
        fork.takeTurn();
      }

      assertThat(fork.results()).hasSize(2);
      assertThat(process.isAlive()).isFalse();
    }
  }

  @Test
  @Tag("slow")
  void aForkThatFailsInItsWarmUpFailsTheComparison() {
    System.setProperty("jmh.ignoreLock", "true");
    ChainedOptionsBuilder broken =
        quickly(Comparison.optionsFor(CALL.with("peer", "NONE"))).warmupIterations(1);

    assertThatExceptionOfType(RunnerException.class)
        .isThrownBy(() -> new SuspendedFork(broken, 2))
        .withStackTraceContaining("Peer.NONE");
  }

  @Test
  void theRoundsAlternateWithOursInTheMiddle() throws Exception {
    List<String> turns = new ArrayList<>();
    Comparison.Starter recording =
        (variant, options) ->
            new Contender() {
              @Override
              public void takeTurn() {
                turns.add(variant.shortName());
              }

              @Override
              public List<IterationResult> results() throws RunnerException {
                throw new RunnerException("all turns have been taken");
              }
            };

    assertThatExceptionOfType(RunnerException.class)
        .isThrownBy(() -> new Comparison("queues").measure(2, recording, progress -> {}));

    List<String> round = List.of("guava on fork join", "fenceline", "guava on a pool");
    assertThat(turns).isEqualTo(Stream.concat(round.stream(), round.stream()).toList());
  }

  @Test
  void aLargerMachineGetsRowsOfItsOwnSize() {
    assertThat(Rows.manyProducersFor(2)).containsExactly(16, 64);
    assertThat(Rows.manyProducersFor(16)).containsExactly(8, 15, 16, 64);
  }

  @ParameterizedTest
  @CsvSource({"RATE, POLLING, 0.1, 0.05, 0.2", "MEDIAN, NETTY, 2, 1, 3"})
  void theBestPeerIsTheOneThatIsHardestToBeat(
      Figure figure, Peer best, double median, double least, double most) {
    Outcome outcome = outcomeOf(figure, List.of(Peer.POLLING, Peer.NETTY));

    assertThat(outcome.best()).isEqualTo(CALL.on(best));
    assertThat(List.of(outcome.median(), outcome.least(), outcome.most()))
        .containsExactly(median, least, most);
  }

  private static ChainedOptionsBuilder quickly(ChainedOptionsBuilder options) {
    return options.warmupIterations(0).measurementTime(TimeValue.milliseconds(20));
  }

  private static boolean isSuspended(ProcessHandle process) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid() + "/status")).contains("T (stopped)");
  }

  private static Outcome outcomeOf(Figure figure, List<Peer> peers) {
    Map<Variant, double[]> rounds =
        Map.of(
            CALL.on(Peer.FENCELINE),
            new double[] {1, 2, 1},
            CALL.on(Peer.NETTY),
            new double[] {3, 4, 1},
            CALL.on(Peer.POLLING),
            new double[] {10, 10, 20});
    return Outcome.of(
        new Row("group", "title", figure, CALL.on(Peer.FENCELINE), CALL.onEach(peers)),
        (variant, any) -> rounds.get(variant));
  }
}
