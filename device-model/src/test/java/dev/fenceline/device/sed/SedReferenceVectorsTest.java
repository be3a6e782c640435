package dev.fenceline.device.sed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fenceline.device.sed.VectorFile.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dsed.vectors=folder} checks other recordings in place of the bundled ones. */
class SedReferenceVectorsTest {
  private static final Path BUNDLED = Path.of("src", "test", "resources", "sed");
  private static final List<String> LANE_COLUMNS =
      List.of("case", "lanes", "channel", "timestamp", "compensation", "minimum_coarse", "outcome");
  private static final List<String> OUTPUT_COLUMNS =
      List.of("case", "lanes", "channel", "replace", "timestamp", "address", "data", "outcome");

  static Stream<Named<List<Row>>> laneCases() {
    return named(VectorFile.read(folder().resolve("lanes.tsv"), LANE_COLUMNS));
  }

  static Stream<Named<List<Row>>> outputCases() {
    return named(VectorFile.read(folder().resolve("outputs.tsv"), OUTPUT_COLUMNS));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("laneCases")
  void everyOutputTakesTheGatewaresLane(List<Row> rows) {
    assertOutcomes(rows, place(rows, Arbiter.nextLane()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("outputCases")
  void everyOutputMeetsTheGatewaresEnd(List<Row> rows) {
    assertOutcomes(rows, fire(rows));
  }

  @Test
  void eachArbiterHasItsKnownNumberOfSequenceErrors() {
    Collection<List<Row>> cases =
        VectorFile.read(BUNDLED.resolve("lanes.tsv"), LANE_COLUMNS).values();

    Stream<Long> errors =
        Stream.of(
                Arbiter.nextLane(),
                Arbiter.neighbours(1),
                Arbiter.neighbours(2),
                Arbiter.lowestFit())
            .map(
                arbiter ->
                    cases.stream()
                        .flatMap(rows -> place(rows, arbiter).stream())
                        .filter("sequence_error"::equals)
                        .count());

    assertThat(errors).containsExactly(293L, 265L, 233L, 169L);
  }

  @Test
  void theBuilderGivesTheRecordedLongPulseProgram() {
    List<Row> rows =
        VectorFile.read(BUNDLED.resolve("lanes.tsv"), LANE_COLUMNS).get("long-pulse-8");

    assertThat(Programs.longPulse().stream().map(o -> o.channel() + " " + o.timestamp()))
        .containsExactlyElementsOf(
            rows.stream()
                .map(row -> "ttl" + row.text("channel") + " " + row.text("timestamp"))
                .toList());
  }

  @Test
  void aRecordingsMinimumMayFall(@TempDir Path folder) throws IOException {
    String table =
        String.join(" ", LANE_COLUMNS)
            + "\nx 2 0 80 0 0 0\nx 2 0 160 0 50 underflow\nx 2 0 40 0 1 1";
    Path file = Files.writeString(folder.resolve("lanes.tsv"), table.replace(' ', '\t'));

    List<Row> rows = VectorFile.read(file, LANE_COLUMNS).get("x");

    assertOutcomes(rows, place(rows, Arbiter.nextLane()));
  }

  @Test
  void aSpreadsheetsFileReadsTheSameAndABadValueIsNamed(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.tsv"), "\ufeffCase\tlanes\r\n\r\nx\t 8 \r\nx\t1,024\r\n");

    List<Row> rows = VectorFile.read(file, List.of("case", "lanes")).get("x");

    assertThat(rows.get(0).number("lanes")).isEqualTo(8);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rows.get(1).number("lanes"))
        .withMessage("a.tsv line 4: lanes is '1,024': use a plain whole number");
  }

  private static List<String> place(List<Row> rows, Arbiter arbiter) {
    SedConfig config = configOf(rows, SedReferenceVectorsTest::compensated).withArbiter(arbiter);
    LastOutcome last = new LastOutcome();
    Sed sed = Sed.of(config, last);
    List<Output> placed = new ArrayList<>();
    List<String> outcomes = new ArrayList<>();
    for (Row row : rows) {
      long time = Time.startOf(row.within("minimum_coarse", 0, Time.cycleOf(Time.CLOCK_LIMIT)));
      if (time < sed.now()) { // No clock goes back, so the lanes are filled again from time 0.
        sed = Sed.of(config, last);
        placed.forEach(sed::submit);
      }
      sed.advanceTo(time);
      Output output = Output.on(compensated(row).name(), timestampOf(row));
      assertThat(sed.trySubmit(output)).as(row.place() + " finds room").isTrue();
      outcomes.add(last.outcome);
      if (last.outcome.matches("\\d+")) {
        placed.add(output);
      }
    }
    return outcomes;
  }

  private static Channel compensated(Row row) {
    return Channel.named(row.text("channel") + "+" + row.text("compensation"))
        .withCompensation((int) row.within("compensation", -(1 << 20), 1 << 20));
  }

  private static long timestampOf(Row row) {
    return row.within("timestamp", 0, Output.MAX_TIMESTAMP);
  }

  private static List<String> fire(List<Row> rows) {
    SedConfig config =
        configOf(
            rows, row -> Channel.named(row.text("channel")).withReplacement(row.flag("replace")));
    List<Output> outputs =
        rows.stream()
            .map(
                row ->
                    new Output(
                        row.text("channel"),
                        timestampOf(row),
                        (int) row.within("address", 0, Integer.MAX_VALUE),
                        row.number("data")))
            .toList();
    Recording recording = Rehearsal.of(config, outputs).run();

    IdentityHashMap<Output, String> outcomes = new IdentityHashMap<>();
    recording.firedOutputs().forEach(output -> outcomes.put(output, "fired"));
    recording.replacedOutputs().forEach(output -> outcomes.put(output, "replaced"));
    recording.faults().forEach(fault -> outcomes.put(fault.output(), fault.kind().name()));
    return outputs.stream().map(outcomes::get).toList();
  }

  /** The lanes are as deep as the case is long, within the limit. */
  private static SedConfig configOf(List<Row> rows, Function<Row, Channel> channelOf) {
    Map<String, Channel> channels = new HashMap<>();
    for (Row row : rows) {
      Channel channel = channelOf.apply(row);
      Channel earlier = channels.put(channel.name(), channel);
      if (earlier != null && earlier.allowsReplacement() != channel.allowsReplacement()) {
        throw row.bad("replace", "one value for a channel throughout a case");
      }
      if (row.number("lanes") != rows.get(0).number("lanes")) {
        throw row.bad("lanes", "one value throughout a case");
      }
    }
    int lanes = (int) rows.get(0).within("lanes", 1, SedConfig.MOST_LANES);
    return SedConfig.of(channels.values())
        .withLanes(lanes)
        .withDepth(Math.min(rows.size(), SedConfig.MOST_SLOTS / lanes));
  }

  private static void assertOutcomes(List<Row> rows, List<String> outcomes) {
    assertThat(outcomes).hasSameSizeAs(rows);
    for (int i = 0; i < rows.size(); i++) {
      assertThat(outcomes.get(i))
          .as(rows.get(i).place())
          .isEqualToIgnoringCase(rows.get(i).text("outcome"));
    }
  }

  private static Path folder() {
    String chosen = System.getProperty("sed.vectors");
    return chosen == null ? BUNDLED : Path.of(System.getProperty("started.in", "")).resolve(chosen);
  }

  private static Stream<Named<List<Row>>> named(Map<String, List<Row>> cases) {
    return cases.entrySet().stream().map(entry -> Named.of(entry.getKey(), entry.getValue()));
  }

  private static final class LastOutcome implements SedListener {
    String outcome;

    @Override
    public void placed(Output output, int lane) {
      outcome = Integer.toString(lane);
    }

    @Override
    public void dropped(SedFault fault) {
      outcome = fault.kind().name().toLowerCase(Locale.ROOT);
    }
  }
}
