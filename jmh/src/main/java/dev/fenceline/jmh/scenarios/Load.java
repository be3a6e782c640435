package dev.fenceline.jmh.scenarios;

import dev.fenceline.jmh.peers.Backend;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/** Threads that enqueue as fast as their ports take it. */
final class Load {
  /** How many commands a thread adds between two looks at the flag. */
  private static final int STRIDE = 1000;

  private final List<FutureTask<Long>> producers = new ArrayList<>();

  /** Set by the thread that stops the load. */
  private volatile boolean stopping;

  /** Each synchronizes after that many strides, or with 0 only at the end. */
  void add(Backend.Port port, Work work, int stridesAFence) {
    FutureTask<Long> producer = new FutureTask<>(() -> produce(port, work, stridesAFence));
    producers.add(producer);
    new Thread(producer, "producer").start();
  }

  /** Adds a thread that repeats some work of its own, and sends nothing. */
  void addBusyThread(Runnable work) {
    repeat("busy", Executors.callable(work, 0));
  }

  /**
   * Adds a thread that repeats a step, which returns how many commands it has sent and seen run.
   */
  void repeat(String name, Callable<Integer> step) {
    FutureTask<Long> loop =
        new FutureTask<>(
            () -> {
              long sent = 0;
              while (!stopping) {
                sent += step.call();
              }
              return sent;
            });
    producers.add(loop);
    new Thread(loop, name).start();
  }

  /** Returns how many commands they sent, all of which have run. */
  long stop() throws InterruptedException, ExecutionException {
    stopping = true;
    long sent = 0;
    for (FutureTask<Long> producer : producers) {
      sent += producer.get();
    }
    return sent;
  }

  private long produce(Backend.Port port, Work work, int stridesAFence)
      throws InterruptedException {
    long strides = 0;
    while (!stopping) {
      stride(port, work);
      strides++;
      if (stridesAFence > 0 && strides % stridesAFence == 0) {
        port.synchronize();
      }
    }
    port.synchronize();
    return strides * STRIDE;
  }

  /**
   * This is a method of its own, so that it is compiled whole rather than in the middle of a loop.
   */
  private static void stride(Backend.Port port, Work work) throws InterruptedException {
    for (int i = 0; i < STRIDE; i++) {
      port.enqueue(work.command(i));
    }
  }
}
