package dev.fenceline.jmh.jitter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here judges a measured time. */
class JitterReportTest {
  private static final Case LONG = new Case(Operation.ENQUEUE, Start.COLD, 1_000_000);

  /** As the first release wrote it. */
  private static final String VERSION_1 =
      """
      fenceline-jitter-1
      operation\tstart\trepetitions\tfirst\tsecond\tmean\tsd\tmax_dev\tmax_dev_pct\tp99.9
      enqueue\tcold\t1000000\t9000\t800\t40\t5\t7000\t17500\t300
      """;

  @TempDir Path folder;

  @Test
  void theFirstTwoStandApartFromTheStatistics() {
    assertThat(Figures.of(new long[] {9000, 700, 100, 100, 100, 500}))
        .isEqualTo(new Figures(9000, 700, 200, 200, 300, 150, 500));
    assertThat(Figures.of(LongStream.rangeClosed(-1, 2000).toArray()).p999()).isEqualTo(1998);
  }

  @Test
  void severalRunsGiveTheirMedianButTheirWorstDeviation() {
    assertThat(
            Figures.merge(
                Stream.of(1L, 9L, 2L)
                    .map(each -> Figures.from(Collections.nCopies(7, each)))
                    .toList()))
        .isEqualTo(new Figures(2, 2, 2, 2, 9, 9, 2));
  }

  @Test
  void everyOperationRunsAndItsReportReadsBack() throws Exception {
    List<Case> cases =
        Case.all().stream()
            .filter(
                each ->
                    each.repetitions() == 80
                        && (each.start() == Start.COLD || each.operation() == Operation.ENQUEUE))
            .toList();
    Path file = folder.resolve("jitter.tsv");

    Report report = JitterReport.measure(cases, 1, line -> {});
    ReportFile.write(report, file);

    assertThat(report.table()).hasSize(1 + Operation.values().length + 2);
    assertThat(ReportFile.read(file)).isEqualTo(report);
  }

  @Test
  void aRegressionIsFlaggedOnlyWellAboveTheSavedFigureAndTheNoise() throws Exception {
    Report saved = read(VERSION_1);
    Figures floor = new Figures(100, 30, 20, 1, 9, 45, 50);

    assertThat(
            new Report(
                    Map.of(
                        LONG.noiseFloor(), floor, LONG, new Figures(27_000, 0, 180, 0, 0, 0, 1100)))
                .regressionsFrom(saved))
        .containsExactly("enqueue cold 1000000: p99.9 was 300 ns, and is 1100 ns");
  }

  @Test
  void aFileThatASpreadsheetSavedReadsTheSame() throws Exception {
    assertThat(read("\uFEFF" + VERSION_1.replace("\n", "\t\r\n\r\n").replace("cold", "\"cold\"")))
        .isEqualTo(read(VERSION_1));
  }

  @ParameterizedTest
  @CsvSource({
    "jitter-1, jitter-2, does not begin",
    "9000, 9e3, 9e3",
    "9000, -1, -1",
    "9000, '', seven whole numbers",
    "cold, tepid, tepid",
    "1000000, 7, none of its cases"
  })
  void aDamagedFileIsRefusedWithTheReason(String good, String bad, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(VERSION_1.replace(good, bad)))
        .withMessageContainingAll("saved.tsv", message);
  }

  private Report read(String text) throws IOException {
    return ReportFile.read(Files.writeString(folder.resolve("saved.tsv"), text));
  }
}
