package dev.fenceline.examples.pulses;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.examples.picture.Svg;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PulsesDemoTest {
  @TempDir Path folder;

  @Test
  void itPrintsTheFailureTheDiagnosisAndTheCureAndDrawsTheManualsPictures() throws Exception {
    List<String> lines = new ArrayList<>();

    PulsesDemo.run(folder, lines::add);

    assertThat(String.join("\n", lines))
        .containsSubsequence(
            "failure: queue 'experiment' had a command fail at position 30, and 3 more failed",
            "'ttl5' = 1 at 195000 cannot follow 'ttl4' = 0 at 225000 in lane 0",
            "diagnosis: 82 outputs need at least 3 lanes",
            "cure: 8 lanes of 128, lowest fit: 82 of 82 edges fired",
            "on 12 lanes",
            " 0 outputs underflow");
    assertThat(folder.resolve("long-pulse.vcd")).content().contains("ttl5$sequence_error");
    for (String picture : List.of("long-pulse.svg", "slack.svg")) {
      assertThat(Path.of("..", "docs", picture))
          .as("copy the demo's picture from examples/target/pulses")
          .hasSameTextualContentAs(folder.resolve(picture), UTF_8);
    }
  }

  @Test
  void aNameInAPictureStaysText() throws Exception {
    Svg svg = new Svg();
    svg.text(0, 0, "start", Svg.INK, "<script>&amp;\u0000");
    Path file = Files.writeString(folder.resolve("a.svg"), svg.finish(10, "]]>"));

    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getElementsByTagName("text")
                .item(0)
                .getTextContent())
        .isEqualTo("<script>&amp;\uFFFD");
  }
}
