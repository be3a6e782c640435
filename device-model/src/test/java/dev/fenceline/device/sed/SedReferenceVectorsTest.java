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
    Function<Row, Channel> channelOf =
        row ->
            Channel.named(row.text("channel") + "+" + row.text("compensation"))
                .withCompensation(row.small("compensation"));
    List<String> outcomes = new ArrayList<>();
    SedListener listener =
        new SedListener() {
          @Override
          public void placed(Output output, int lane) {
            outcomes.add(Integer.toString(lane));
          }

          @Override
          public void dropped(SedFault fault) {
            if (fault.kind() == SedFault.Kind.UNDERFLOW
                || fault.kind() == SedFault.Kind.SEQUENCE_ERROR) {
              outcomes.add(fault.kind().name());
            }
          }
        };
    Sed sed = new Sed(configOf(rows, channelOf).withArbiter(arbiter), listener);
    for (Row row : rows) {
      if (Time.startOf(row.number("minimum_coarse")) < sed.now()) {
        throw row.bad("minimum_coarse", "no less than the row before, as a clock would give");
      }
      sed.advanceTo(Time.startOf(row.number("minimum_coarse")));
      assertThat(sed.trySubmit(Output.on(channelOf.apply(row).name(), row.number("timestamp"))))
          .isTrue();
    }
    return outcomes.stream().map(outcome -> outcome.toLowerCase(Locale.ROOT)).toList();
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
                        row.number("timestamp"),
                        row.small("address"),
                        row.number("data")))
            .toList();
    Recording recording = Rehearsal.of(config, outputs).run();

    IdentityHashMap<Output, String> outcomes = new IdentityHashMap<>();
    recording.firedOutputs().forEach(output -> outcomes.put(output, "fired"));
    recording.replacedOutputs().forEach(output -> outcomes.put(output, "replaced"));
    recording.faults().forEach(fault -> outcomes.put(fault.output(), fault.kind().name()));
    return outputs.stream().map(outcomes::get).toList();
  }

  /** The lanes are deep enough never to fill. */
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
    return SedConfig.of(channels.values())
        .withLanes(rows.get(0).small("lanes"))
        .withDepth(rows.size());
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
}
