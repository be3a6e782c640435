package dev.fenceline.examples.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.fenceline.device.opencl.OpenClDevice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenClDemoTest {
  @BeforeEach
  void requireADriver() {
    assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();
  }

  @Test
  void everyValueMatchesPlainJava() throws Exception {
    assertThat(OpenClDemo.run(OpenClDemo.SOURCE))
        .contains("4 producers", "2 queues", "all 8388608 values");
  }

  @Test
  void aWrongKernelIsNoticed() {
    assertThatThrownBy(() -> OpenClDemo.run(OpenClDemo.SOURCE.replace("+ key", "+ 1")))
        .hasMessageContaining("producer 2 got a wrong value");
  }
}
