package dev.fenceline.jmh;

import com.sun.management.ThreadMXBean;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.Sed;
import dev.fenceline.device.sed.SedConfig;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The time to place an output in a lane, with no firing to dilute the arbiter's share.
 *
 * <p>Outputs come in runs that step back in time, so each needs another lane. Runs are of random
 * length up to the number of lanes, which takes lowest fit over all of them.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@State(Scope.Thread)
public class Arbitration {
  private static final int OUTPUTS = 512;

  /** This is too many for a branch predictor to learn. */
  private static final int PROGRAMS = 128;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Param public ArbiterKind arbiter = ArbiterKind.NEXT_LANE;

  @Param({"8", "64"})
  public int lanes;

  private SedConfig config;
  private Output[][] programs;
  private int turn;
  private Sed sed;
  private long allocatedBefore;

  /** The allocation profiler would count the dispatcher that each invocation is given. */
  @AuxCounters(AuxCounters.Type.EVENTS)
  @State(Scope.Thread)
  public static class Counts {
    public long bytes;
    public long placements;
  }

  @Setup(Level.Trial)
  public void write() {
    config =
        SedConfig.of("a", "b", "c")
            .withLanes(lanes)
            .withDepth(OUTPUTS / 2)
            .withArbiter(arbiter.arbiter());
    SplittableRandom random = new SplittableRandom(1);
    programs = Stream.generate(() -> program(random)).limit(PROGRAMS).toArray(Output[][]::new);
  }

  @Setup(Level.Invocation)
  public void empty() {
    sed = Sed.of(config, fault -> {});
    turn = (turn + 1) % PROGRAMS;
    allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
  }

  @Benchmark
  @OperationsPerInvocation(OUTPUTS)
  public void place() {
    for (Output output : programs[turn]) {
      sed.trySubmit(output);
    }
  }

  @TearDown(Level.Invocation)
  public void check(Counts counts) {
    counts.bytes += THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore;
    counts.placements += OUTPUTS;
    if (sed.pending() != OUTPUTS) {
      throw new IllegalStateException("placed " + sed.pending() + " of " + OUTPUTS);
    }
  }

  private Output[] program(SplittableRandom random) {
    List<Output> outputs = new ArrayList<>();
    while (outputs.size() < OUTPUTS) {
      int base = outputs.size();
      for (int cycle = random.nextInt(1, lanes + 1); cycle > 0; cycle--) {
        outputs.add(
            Output.on(config.channels().get(random.nextInt(3)).name(), 8L * (base + cycle)));
      }
    }
    return outputs.subList(0, OUTPUTS).toArray(Output[]::new);
  }
}
