package dev.fenceline.jmh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.fenceline.device.opencl.OpenClDevice;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The benchmarks start and do their work. Nothing here judges a time. */
@Tag("proof")
class BenchmarksTest {
  @Test
  void everyBenchmarkOfAFeatureRunsAndCountsItsCommands() throws Exception {
    assertThat(summaryOf(new OptionsBuilder().exclude(Bench.SCENARIOS).exclude(Bench.ON_OPENCL)))
        .hasSize(10);
  }

  @Test
  void soDoThoseOnOpenCl() throws Exception {
    assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();

    assertThat(summaryOf(new OptionsBuilder().include(Bench.ON_OPENCL))).hasSize(5);
  }

  private static List<String> summaryOf(ChainedOptionsBuilder chosen) throws RunnerException {
    System.setProperty("jmh.ignoreLock", "true");
    chosen
        .forks(0)
        .warmupIterations(0)
        .measurementIterations(1)
        .measurementTime(TimeValue.milliseconds(50))
        .param("size", "1000")
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    return new Summary(new Runner(chosen.build()).run()).lines();
  }
}
