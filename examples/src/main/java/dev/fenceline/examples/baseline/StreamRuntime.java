package dev.fenceline.examples.baseline;

import java.time.Duration;

/** What the demo and the benchmarks ask of a runtime. */
public interface StreamRuntime extends AutoCloseable {
  /** Opens a stream for one producer thread. */
  Stream open(String name, int hardwareQueue);

  @Override
  void close();

  /** One producer's view of a hardware queue. */
  interface Stream {
    void enqueue(Runnable command) throws InterruptedException;

    /** Records an event, and blocks until it completes. */
    void awaitEvent() throws InterruptedException;

    /** Returns false if this stream's commands are not known to be done within the timeout. */
    boolean synchronize(Duration timeout) throws InterruptedException;
  }
}
