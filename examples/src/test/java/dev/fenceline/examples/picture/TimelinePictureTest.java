package dev.fenceline.examples.picture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.examples.baseline.PollingRuntime;
import java.nio.file.Path;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelinePictureTest {
  @Test
  void itDrawsEveryCommandOfBothRunsAndBothCalls(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("timeline.svg");

    TimelinePicture.writeTo(file);

    int background = 1;
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getElementsByTagName("rect")
                .getLength())
        .isEqualTo(background + 2 * (Backlog.BACKLOG + 2 + 1));
  }

  @Test
  void underPollingTheCallEndsAfterTheWholeBacklog() throws Exception {
    try (PollingRuntime runtime = new PollingRuntime(1)) {
      Backlog run = Backlog.run(runtime);

      assertThat(run.commands()).allMatch(command -> command.end() <= run.synchronize().end());
    }
  }
}
