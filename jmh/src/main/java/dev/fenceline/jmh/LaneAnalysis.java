package dev.fenceline.jmh;

import dev.fenceline.device.sed.Analysis;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The bound and the drops of all three arbiters, for outputs so disordered that most are dropped.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@State(Scope.Thread)
public class LaneAnalysis {
  private static final SedConfig CONFIG = SedConfig.of("a");

  @Param({"125000", "1000000"})
  public int size;

  private List<Output> outputs;

  @Setup(Level.Trial)
  public void write() {
    outputs =
        new SplittableRandom(1)
            .longs(size, 0, 1L << 40)
            .mapToObj(time -> Output.on("a", time))
            .toList();
  }

  @Benchmark
  public int analyse() {
    Analysis analysis = Analysis.of(CONFIG, outputs);
    return analysis.fewestLanes()
        + Stream.of(ArbiterKind.values())
            .mapToInt(kind -> analysis.drops(kind.arbiter()).size())
            .sum();
  }
}
