package dev.fenceline.examples.picture;

import dev.fenceline.examples.baseline.IdleCommand;
import dev.fenceline.examples.baseline.StreamRuntime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/**
 * One real run: B enqueues a long backlog, and A then enqueues two commands on the same hardware
 * queue and synchronizes. Times are nanoseconds from the start.
 */
record Backlog(List<Backlog.Stretch> commands, Backlog.Stretch synchronize) {
  static final int BACKLOG = 30;
  private static final int BEFORE_A = 4;
  private static final Duration COMMAND_TIME = Duration.ofMillis(1);

  record Stretch(String producer, long start, long end) {}

  static Backlog run(StreamRuntime runtime) throws InterruptedException {
    StreamRuntime.Stream a = runtime.open("A", 0);
    StreamRuntime.Stream b = runtime.open("B", 0);
    List<Stretch> ran = new CopyOnWriteArrayList<>();
    CountDownLatch underWay = new CountDownLatch(BEFORE_A);
    long zero = System.nanoTime();
    for (int i = 0; i < BACKLOG; i++) {
      b.enqueue(
          () -> {
            ran.add(occupy("B", zero));
            underWay.countDown();
          });
    }
    underWay.await();

    Runnable own = () -> ran.add(occupy("A", zero));
    a.enqueue(own);
    a.enqueue(own);
    long called = System.nanoTime() - zero;
    finish(a);
    Stretch synchronize = new Stretch("A", called, System.nanoTime() - zero);
    finish(b);
    return new Backlog(List.copyOf(ran), synchronize);
  }

  long end() {
    return Math.max(synchronize.end, commands.get(commands.size() - 1).end);
  }

  private static Stretch occupy(String producer, long zero) {
    long start = System.nanoTime() - zero;
    new IdleCommand(COMMAND_TIME).run();
    return new Stretch(producer, start, System.nanoTime() - zero);
  }

  private static void finish(StreamRuntime.Stream stream) throws InterruptedException {
    if (!stream.synchronize(Duration.ofMinutes(1))) {
      throw new IllegalStateException("a few milliseconds of work took over a minute");
    }
  }
}
