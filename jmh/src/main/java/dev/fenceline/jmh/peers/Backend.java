package dev.fenceline.jmh.peers;

/** One running executor. */
public interface Backend {
  /** Returns a port for one producer thread. */
  Port open();

  void stop() throws InterruptedException;

  /** What one producer adds its commands to. */
  interface Port {
    /** Blocks while there is no room. */
    void enqueue(Runnable command) throws InterruptedException;

    /** Returns once this producer's commands have run. */
    void synchronize() throws InterruptedException;

    /** A round trip, in one message where the executor allows that. */
    default void call(Runnable command) throws InterruptedException {
      enqueue(command);
      synchronize();
    }

    /** Lets another thread be the producer. */
    default void handOver() {}
  }
}
