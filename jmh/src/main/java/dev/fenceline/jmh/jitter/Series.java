package dev.fenceline.jmh.jitter;

import dev.fenceline.device.cluster.ClusterLaunch;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times one case, in a JVM of its own, so that its first call is really the first. */
public final class Series {
  /** A synchronize this often, outside the timing, keeps the queues from filling. */
  private static final int DRAIN_EVERY = 1024;

  private final long[] times;

  /** Raised by the device's thread, and read after a synchronize. */
  private long runs;

  /** Keeps the compiler from dropping an event's allocation. */
  @Nullable Event recorded;

  private Series(int repetitions) {
    times = new long[repetitions];
  }

  public static void main(String[] args) throws Exception {
    Case chosen = Case.from(List.of(args));
    Series series = new Series(chosen.repetitions());
    if (chosen.operation().usesAQueue()) {
      series.timeQueue(chosen);
    } else if (chosen.operation() == Operation.BARRIER) {
      series.timeBarrier();
    } else {
      series.timeNothing();
    }
    Figures.of(series.times).values().forEach(System.out::println);
  }

  static Figures fork(Case chosen) throws IOException, InterruptedException {
    Stream<String> java =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Series.class.getName());
    Process child =
        new ProcessBuilder(Stream.concat(java, chosen.words().stream()).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      List<String> lines = child.inputReader().lines().toList();
      if (child.waitFor() != 0) {
        throw new IOException(chosen + " failed: see its output above");
      }
      return Figures.from(lines.stream().map(Long::valueOf).toList());
    } finally {
      child.destroyForcibly();
    }
  }

  private void timeNothing() {
    for (int i = 0; i < times.length; i++) {
      long start = System.nanoTime();
      times[i] = System.nanoTime() - start;
    }
  }

  private void timeBarrier() {
    ClusterLaunch.of(
            2,
            1,
            member -> {
              for (int i = 0; i < times.length; i++) {
                long start = System.nanoTime();
                member.await();
                long time = System.nanoTime() - start;
                if (member.group() == 0) {
                  times[i] = time;
                }
              }
            })
        .run();
  }

  private void timeQueue(Case chosen) throws InterruptedException {
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1))) {
      SoftwareQueue<Runnable> queue = executor.newQueue("timed");
      SoftwareQueue<Runnable> source =
          chosen.operation() == Operation.WAIT ? executor.newQueue("source") : queue;
      Runnable command = () -> runs++;
      switch (chosen.start()) {
        case COLD -> {}
        case REHEARSED -> queue.warmUp();
        case WARMED -> queue.warmUp(command);
      }
      runs = 0;
      for (int i = 0; i < times.length; i++) {
        times[i] = timeOne(chosen.operation(), queue, source, command);
        if ((i + 1) % DRAIN_EVERY == 0) {
          queue.synchronize();
        }
      }
    }
    if (runs != times.length) {
      throw new IllegalStateException("ran " + runs + " of " + times.length + " commands");
    }
  }

  /** Each call has one fresh command to deal with. */
  private long timeOne(
      Operation operation,
      SoftwareQueue<Runnable> queue,
      SoftwareQueue<Runnable> source,
      Runnable command)
      throws InterruptedException {
    if (operation != Operation.ENQUEUE) {
      source.enqueue(command);
    }
    Event event = operation == Operation.WAIT ? source.record() : null;
    long start = System.nanoTime();
    if (event != null) {
      queue.waitFor(event);
    } else if (operation == Operation.ENQUEUE) {
      queue.enqueue(command);
    } else if (operation == Operation.RECORD) {
      recorded = queue.record();
    } else {
      queue.synchronize();
    }
    return System.nanoTime() - start;
  }
}
