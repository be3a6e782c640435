package dev.fenceline.jmh;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.executor.WorkExecutor;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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
import org.openjdk.jmh.infra.BenchmarkParams;

/** Kernel launches on a real OpenCL driver, through the executor and through bare calls. */
public class Launches {
  public enum Way {
    FENCELINE,
    EXCLUSIVE,
    GRAPH,
    RAW_WITH_EVENTS,
    RAW
  }

  /**
   * The ways take turns within a tenth of a second, since the driver's own speed wanders twofold.
   */
  @Benchmark
  @BenchmarkMode(Mode.AverageTime)
  @OutputTimeUnit(TimeUnit.MILLISECONDS)
  public void launch(Turns turns, Times times) throws InterruptedException {
    turns.takeOneEach(times);
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(TimeUnit.MICROSECONDS)
  public void launchBesideAFlood(Flooded flooded) throws InterruptedException {
    flooded.launcher.launch(1);
    flooded.launcher.synchronize();
  }

  /** A device and an executor, whose launchers all share one command queue. */
  private static final class Rig implements AutoCloseable {
    private final CountingKernel counting = new CountingKernel();
    private final WorkExecutor<ClCommand> executor = WorkExecutor.create(counting.device);

    Launcher newLauncher(Way way) {
      return switch (way) {
        case FENCELINE -> new QueueLauncher(counting, executor.newQueue("launches"));
        case EXCLUSIVE ->
            new QueueLauncher(counting, executor.queue("launches").exclusive().open());
        case GRAPH -> new GraphLauncher(counting, executor.newQueue("launches"));
        case RAW_WITH_EVENTS -> new RawLauncher(counting, /* takesEvents= */ true);
        case RAW -> new RawLauncher(counting, /* takesEvents= */ false);
      };
    }

    @Override
    public void close() {
      executor.close();
      counting.close();
    }
  }

  /** The nanoseconds that each way has taken for that many launches. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Times {
    public long fenceline;
    public long exclusive;
    public long graph;
    public long rawWithEvents;
    public long raw;
    public long launches;

    @Setup(Level.Iteration)
    public void clear() {
      fenceline = 0;
      exclusive = 0;
      graph = 0;
      rawWithEvents = 0;
      raw = 0;
      launches = 0;
    }
  }

  @State(Scope.Thread)
  public static class Turns {
    /**
     * Each way has a fifth of an iteration, which alone is too little for the compiler to finish.
     */
    private static final int TURNS_A_WARM_UP = 30;

    /** How many launches go before each synchronize. */
    @Param({"20", "4096"})
    public int burst = Launcher.BURST;

    private final List<Rig> rigs = new ArrayList<>();
    private final Map<Way, Launcher> launchers = new EnumMap<>(Way.class);

    @Setup
    public void start(BenchmarkParams params) throws InterruptedException {
      for (Way way : Way.values()) {
        Rig rig = new Rig();
        rigs.add(rig);
        launchers.put(way, rig.newLauncher(way));
      }
      for (int i = 0; i < TURNS_A_WARM_UP * params.getWarmup().getCount(); i++) {
        takeOneEach(new Times());
      }
    }

    @TearDown
    public void stop() {
      launchers.values().forEach(Launcher::close);
      rigs.forEach(Rig::close);
    }

    void takeOneEach(Times times) throws InterruptedException {
      int bursts = Launcher.BURST / burst;
      times.fenceline += time(Way.FENCELINE, bursts);
      times.exclusive += time(Way.EXCLUSIVE, bursts);
      times.graph += time(Way.GRAPH, bursts);
      times.rawWithEvents += time(Way.RAW_WITH_EVENTS, bursts);
      times.raw += time(Way.RAW, bursts);
      times.launches += (long) bursts * burst;
    }

    private long time(Way way, int bursts) throws InterruptedException {
      Launcher launcher = requireNonNull(launchers.get(way));
      long start = System.nanoTime();
      for (int i = 0; i < bursts; i++) {
        launcher.launch(burst);
        launcher.synchronize();
      }
      return System.nanoTime() - start;
    }
  }

  @State(Scope.Thread)
  public static class Flooded {
    @Param({"FENCELINE", "RAW"})
    public Way way = Way.FENCELINE;

    Launcher launcher;
    private Rig rig;
    private FutureTask<Void> flood;

    /** Written by the benchmark's thread. */
    private volatile boolean stopping;

    @Setup(Level.Iteration)
    public void start() throws InterruptedException {
      rig = new Rig();
      launcher = rig.newLauncher(way);
      stopping = false;
      CountDownLatch underWay = new CountDownLatch(1);
      flood = new FutureTask<>(() -> flood(underWay));
      new Thread(flood, "flood").start();
      underWay.await();
    }

    /**
     * Calls that followed each other at once would crowd into the moments when the peer's queue is
     * empty.
     */
    @Setup(Level.Invocation)
    public void pause() throws InterruptedException {
      Thread.sleep(1);
    }

    @TearDown(Level.Iteration)
    public void stop() throws InterruptedException, ExecutionException {
      stopping = true;
      flood.get();
      launcher.close();
      rig.close();
    }

    private @Nullable Void flood(CountDownLatch underWay) throws InterruptedException {
      try (Launcher flooder = rig.newLauncher(way)) {
        while (!stopping) {
          flooder.launch(Launcher.BURST);
          underWay.countDown();
          flooder.throttle();
        }
        flooder.synchronize();
        return null;
      } finally {
        underWay.countDown();
      }
    }
  }
}
