package dev.fenceline.examples.demo;

import dev.fenceline.examples.baseline.BusyCommand;
import dev.fenceline.examples.baseline.Flood;
import dev.fenceline.examples.baseline.IdleCommand;
import dev.fenceline.examples.baseline.StreamRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** One row of the demo's table: a median time, or none if a call did not come back. */
enum Scenario {
  WAIT_BLOCKS_OTHERS("B's 3 commands, while A waits on a 100 ms event") {
    @Override
    Optional<Duration> measure(StreamRuntime runtime)
        throws InterruptedException, ExecutionException {
      StreamRuntime.Stream b = runtime.open("B", 1);
      List<Duration> times = new ArrayList<>();
      for (int round = 0; round < 7; round++) {
        FutureTask<Boolean> a = startWaiting(runtime.open("A", 0));
        CountDownLatch done = new CountDownLatch(3);
        long start = System.nanoTime();
        for (int i = 0; i < 3; i++) {
          b.enqueue(done::countDown);
        }
        done.await();
        times.add(Duration.ofNanos(System.nanoTime() - start));
        a.get();
      }
      return median(times);
    }
  },

  FLOOD_STARVES_SYNCHRONIZE("A's enqueue + synchronize, while B floods 10 us commands") {
    @Override
    Optional<Duration> measure(StreamRuntime runtime)
        throws InterruptedException, ExecutionException {
      Flood flood = Flood.start(runtime.open("B", 0));
      try {
        return roundTrip(runtime.open("A", 0), BusyCommand.TEN_MICROSECONDS);
      } finally {
        flood.stop();
      }
    }
  },

  ALONE("A's enqueue + synchronize, alone") {
    @Override
    Optional<Duration> measure(StreamRuntime runtime) throws InterruptedException {
      return roundTrip(runtime.open("A", 0), () -> {});
    }
  };

  static final Duration PATIENCE = Duration.ofSeconds(1);

  final String title;

  Scenario(String title) {
    this.title = title;
  }

  abstract Optional<Duration> measure(StreamRuntime runtime)
      throws InterruptedException, ExecutionException;

  /** Returns once a thread is blocked on an event behind a command that takes 100 ms. */
  private static FutureTask<Boolean> startWaiting(StreamRuntime.Stream stream) {
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              stream.enqueue(new IdleCommand(Duration.ofMillis(100)));
              stream.awaitEvent();
              return true;
            });
    Thread thread = new Thread(task, "A");
    thread.start();
    do {
      LockSupport.parkNanos(1_000_000);
    } while (thread.getState() != Thread.State.WAITING && !task.isDone());
    return task;
  }

  private static Optional<Duration> roundTrip(StreamRuntime.Stream stream, Runnable command)
      throws InterruptedException {
    List<Duration> times = new ArrayList<>();
    long end = System.nanoTime() + 2 * PATIENCE.toNanos();
    for (long start = System.nanoTime(); start - end < 0; start = System.nanoTime()) {
      stream.enqueue(command);
      if (!stream.synchronize(PATIENCE)) {
        return Optional.empty();
      }
      times.add(Duration.ofNanos(System.nanoTime() - start));
    }
    return median(times);
  }

  private static Optional<Duration> median(List<Duration> times) {
    return times.stream().sorted().skip(times.size() / 2).findFirst();
  }
}
