package dev.fenceline.jmh;

import dev.fenceline.device.cluster.ClusterBarrier;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One round of a barrier, with no work between rounds, as seen by one of its threads. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Barriers {
  @Benchmark
  public void cluster(Cluster cluster) throws Exception {
    cluster.round();
  }

  @Benchmark
  public void cyclicBarrier(Cyclic cyclic) throws Exception {
    cyclic.round();
  }

  @Benchmark
  public void phaser(Phased phased) throws Exception {
    phased.round();
  }

  @State(Scope.Thread)
  public static class Cluster extends Parties {
    @Param({"2x1", "1x2", "4x2", "8x8"})
    public String shape = "";

    @Override
    List<Party> newParties() {
      int groups = Integer.parseInt(shape.substring(0, shape.indexOf('x')));
      int members = Integer.parseInt(shape.substring(shape.indexOf('x') + 1));
      ClusterBarrier barrier = ClusterBarrier.of(groups, members);
      return IntStream.range(0, groups * members)
          .<Party>mapToObj(place -> barrier.join(place / members, place % members)::await)
          .toList();
    }
  }

  @State(Scope.Thread)
  public static class Cyclic extends Parties {
    @Param({"2", "8", "64"})
    public int threads;

    @Override
    List<Party> newParties() {
      return Collections.nCopies(threads, new CyclicBarrier(threads)::await);
    }
  }

  @State(Scope.Thread)
  public static class Phased extends Parties {
    @Param({"2", "8", "64"})
    public int threads;

    @Override
    List<Party> newParties() {
      return Collections.nCopies(threads, new Phaser(threads)::arriveAndAwaitAdvance);
    }
  }
}
