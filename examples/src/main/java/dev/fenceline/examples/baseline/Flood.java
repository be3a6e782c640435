package dev.fenceline.examples.baseline;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A producer thread that enqueues 10 µs commands as fast as its stream takes them. */
public final class Flood {
  /** As many as a queue holds, so that the backlog has built up. */
  private static final int WARM_COMMANDS = 4096;

  private final CountDownLatch warm = new CountDownLatch(WARM_COMMANDS);
  private final FutureTask<Boolean> producer;

  /** Set by the thread that stops the flood. */
  private volatile boolean stopped;

  private Flood(StreamRuntime.Stream stream) {
    producer = new FutureTask<>(() -> produce(stream));
  }

  /** Returns once the flood is in full flow. */
  public static Flood start(StreamRuntime.Stream stream) throws InterruptedException {
    Flood flood = new Flood(stream);
    new Thread(flood.producer, "flood").start();
    flood.warm.await();
    return flood;
  }

  /** Waits for the producer to end, and throws whatever ended it early. */
  public void stop() throws InterruptedException, ExecutionException {
    stopped = true;
    producer.get();
  }

  private boolean produce(StreamRuntime.Stream stream) throws InterruptedException {
    Runnable command =
        () -> {
          BusyCommand.TEN_MICROSECONDS.run();
          warm.countDown();
        };
    while (!stopped) {
      stream.enqueue(command);
    }
    return true;
  }
}
