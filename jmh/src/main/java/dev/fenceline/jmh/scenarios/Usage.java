package dev.fenceline.jmh.scenarios;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * Adds to each result what all Java threads did and used meanwhile. The {@link Scenario} takes the
 * readings, since JMH's own calls to a profiler enclose a trial's set-up and tear-down.
 */
public final class Usage implements InternalProfiler {
  public static final String RATE = "commands";
  public static final String CORES = "cores";
  public static final String BYTES = "bytes";
  public static final String BYTES_A_QUEUE = "bytesAQueue";

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Written by the benchmark's thread, and read by JMH's once the iteration has ended. */
  private static final Map<String, ScalarResult> LATEST = new ConcurrentHashMap<>();

  /** Totals so far. No thread starts or ends between two that are compared. */
  record Reading(long cpuNanos, long bytes, long nanos, long commands) {
    static Reading now() {
      long[] threads = THREADS.getAllThreadIds();
      return new Reading(
          sum(THREADS.getThreadCpuTime(threads)),
          sum(THREADS.getThreadAllocatedBytes(threads)),
          System.nanoTime(),
          Work.run());
    }

    private static long sum(long[] values) {
      return Arrays.stream(values).filter(value -> value > 0).sum();
    }
  }

  static void note(Reading start, Reading end) {
    double nanos = (double) (end.nanos - start.nanos);
    long commands = end.commands - start.commands;
    note(RATE, 1e3 * commands / nanos, "M/s");
    note(CORES, (double) (end.cpuNanos - start.cpuNanos) / nanos, "cores");
    note(BYTES, (double) (end.bytes - start.bytes) / Math.max(1, commands), "B");
  }

  static void note(String name, double value, String unit) {
    LATEST.put(name, new ScalarResult(name, value, unit, AggregationPolicy.AVG));
  }

  static long liveHeap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }

  @Override
  public String getDescription() {
    return "Commands run, and the CPU time and memory of all Java threads";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {}

  @Override
  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    return List.copyOf(LATEST.values());
  }
}
