package dev.fenceline.jmh.peers;

import org.jctools.queues.MessagePassingQueue;

/** One JCTools queue, and a consumer that drains it in batches. */
final class DrainingBackend implements Backend {
  private final MessagePassingQueue<Runnable> queue;
  private final Backoff backoff;
  private final Thread consumer = new Thread(this::drain, "drain");

  /** Set by the thread that ends the benchmark. */
  private volatile boolean stopped;

  DrainingBackend(MessagePassingQueue<Runnable> queue, Backoff backoff) {
    this.queue = queue;
    this.backoff = backoff;
    consumer.start();
  }

  @Override
  public Port open() {
    return new CountingPort(backoff) {
      @Override
      public void enqueue(Runnable command) {
        for (int tries = 0; !queue.relaxedOffer(command); tries++) {
          backoff.pause(tries);
        }
      }
    };
  }

  @Override
  public void stop() throws InterruptedException {
    stopped = true;
    consumer.join();
  }

  private void drain() {
    MessagePassingQueue.Consumer<Runnable> run = Runnable::run;
    for (int tries = 0; !stopped; ) {
      if (queue.drain(run) == 0) {
        backoff.pause(tries++);
      } else {
        tries = 0;
      }
    }
  }
}
