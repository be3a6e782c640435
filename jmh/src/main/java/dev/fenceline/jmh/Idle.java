package dev.fenceline.jmh;

import dev.fenceline.examples.baseline.StreamRuntime;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The CPU time that a runtime's threads use once they have run a command and have no more. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@State(Scope.Thread)
public class Idle {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  @Param public Contender contender = Contender.FENCELINE;

  private StreamRuntime runtime;

  private List<Thread> ownThreads;

  @Setup(Level.Iteration)
  public void start() throws InterruptedException {
    Set<Thread> others = Thread.getAllStackTraces().keySet();
    runtime = contender.start();
    StreamRuntime.Stream stream = runtime.open("idle", 0);
    ownThreads =
        Thread.getAllStackTraces().keySet().stream().filter(t -> !others.contains(t)).toList();
    if (ownThreads.isEmpty()) {
      throw new IllegalStateException("found no thread of " + contender + " to measure");
    }
    stream.enqueue(() -> {});
    stream.awaitEvent();
  }

  @TearDown(Level.Iteration)
  public void close() {
    runtime.close();
  }

  @Benchmark
  public void rest(Usage usage) throws InterruptedException {
    long cpuBefore = cpuNanos();
    long start = System.nanoTime();
    Thread.sleep(100);
    usage.cpuNanos += cpuNanos() - cpuBefore;
    usage.wallNanos += System.nanoTime() - start;
  }

  private long cpuNanos() {
    return ownThreads.stream().mapToLong(Idle::cpuNanosOf).sum();
  }

  @SuppressWarnings("deprecation") // Its successor, threadId, is not in Java 17.
  private static long cpuNanosOf(Thread thread) {
    return THREADS.getThreadCpuTime(thread.getId());
  }

  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Usage {
    public long cpuNanos;
    public long wallNanos;
  }
}
