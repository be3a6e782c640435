package dev.fenceline.jmh;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jctools.queues.MessagePassingQueue;
import org.jctools.queues.MpscArrayQueue;

/**
 * The peer: one JCTools queue, and a consumer that drains it in batches and never sleeps for long.
 */
public final class MpscExecutor {
  /** What either side does when it cannot go on. The comparison takes whichever is fastest. */
  public enum Backoff {
    SPIN,
    YIELD,
    PARK;

    @SuppressWarnings("ThreadPriorityCheck") // Yielding is one of the peer's tunings.
    void pause() {
      switch (this) {
        case SPIN -> Thread.onSpinWait();
        case YIELD -> Thread.yield();
        case PARK -> LockSupport.parkNanos(1);
      }
    }
  }

  private final MpscArrayQueue<Runnable> queue;
  private final Backoff backoff;
  private final Thread consumer = new Thread(this::drain, "mpsc-consumer");

  /** Set by the thread that ends the benchmark. */
  private volatile boolean stopped;

  MpscExecutor(int capacity, Backoff backoff) {
    this.queue = new MpscArrayQueue<>(capacity);
    this.backoff = backoff;
    consumer.start();
  }

  void enqueue(Runnable command) {
    while (!queue.relaxedOffer(command)) {
      backoff.pause();
    }
  }

  void synchronize() {
    AtomicBoolean done = new AtomicBoolean();
    enqueue(() -> done.setRelease(true));
    while (!done.get()) {
      backoff.pause();
    }
  }

  void stop() throws InterruptedException {
    stopped = true;
    consumer.join();
  }

  private void drain() {
    MessagePassingQueue.Consumer<Runnable> run = Runnable::run;
    while (!stopped) {
      if (queue.drain(run) == 0) {
        backoff.pause();
      }
    }
  }
}
