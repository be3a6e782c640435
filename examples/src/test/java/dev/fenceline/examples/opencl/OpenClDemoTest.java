package dev.fenceline.examples.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.fenceline.device.opencl.OpenClDevice;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenClDemoTest {
  @BeforeEach
  void requireADriver() {
    assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();
  }

  @Test
  void everyValueMatchesPlainJava() throws Exception {
    String report = OpenClDemo.run(Layer.SOURCE, 20);

    assertThat(report).contains("32 clients", "2 queues", "p99", "peak memory");
    Matcher counts = Pattern.compile("(\\d+) answers, all .*; (\\d+) requests").matcher(report);
    assertThat(counts.find()).isTrue();
    int late = Integer.parseInt(counts.group(2));
    assertThat(Integer.parseInt(counts.group(1)) + late).isEqualTo(32 * 20);
    assertThat(late).isLessThanOrEqualTo(32 * 5);
  }

  @Test
  void aWrongKernelIsNoticed() {
    assertThatThrownBy(() -> OpenClDemo.run(Layer.SOURCE.replace("+ more[i]", "- more[i]"), 4))
        .hasMessageContaining("where plain Java gives");
  }
}
