package dev.fenceline.examples.demo;

import dev.fenceline.device.Labelled;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Trace;
import dev.fenceline.executor.WorkExecutor;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Four producer threads, each with a software queue. Two generate and compress blocks on hardware
 * queue 0. Each hands its blocks, with an event, to a partner that expands and verifies them on
 * hardware queue 1. No thread waits for the device until its final synchronize.
 */
final class Pipeline {
  private static final int PAIRS = 2;

  /** Small, so that a full queue holds its producer back before blocks pile up. */
  private static final int CAPACITY = 32;

  record Totals(int blocks, long rawBytes, long packedBytes) {}

  private record Parcel(Block block, Event packed) {}

  private final int blocksPerPair;
  private final Trace trace;
  private final Consumer<String> progress;

  // Written by hardware queue 1's thread, and read after the producers have synchronized.
  private int verified;
  private long packedBytes;

  private Pipeline(int blocksPerPair, Trace trace, Consumer<String> progress) {
    this.trace = trace;
    this.blocksPerPair = blocksPerPair;
    this.progress = progress;
  }

  static Totals run(int blocksPerPair, Trace trace, Consumer<String> progress)
      throws InterruptedException, ExecutionException {
    return new Pipeline(blocksPerPair, trace, progress).runProducers();
  }

  private Totals runProducers() throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(2 * PAIRS);
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(HostDevice.withQueues(2)).trace(trace).build()) {
      try (SoftwareQueue<Runnable> clock = executor.newQueue("clock")) {
        clock.correlate(Duration.ofNanos(1000), Duration.ofSeconds(2));
      }
      CompletionService<Boolean> producers = new ExecutorCompletionService<>(threads);
      for (int pair = 0; pair < PAIRS; pair++) {
        long firstSeed = (long) pair * blocksPerPair;
        BlockingQueue<Parcel> parcels = new ArrayBlockingQueue<>(CAPACITY);
        SoftwareQueue<Runnable> pack = open(executor, "pack-" + pair, 0);
        SoftwareQueue<Runnable> check = open(executor, "check-" + pair, 1);
        Future<?> unusedPacker = producers.submit(() -> pack(pack, firstSeed, parcels));
        Future<?> unusedChecker = producers.submit(() -> check(check, parcels));
      }
      for (int i = 0; i < 2 * PAIRS; i++) {
        producers.take().get();
      }
    } finally {
      threads.shutdownNow();
    }
    return new Totals(verified, (long) verified * Block.SIZE, packedBytes);
  }

  private static SoftwareQueue<Runnable> open(
      WorkExecutor<Runnable> executor, String name, int on) {
    return executor.queue(name).hardwareQueue(on).capacity(CAPACITY).open();
  }

  private boolean pack(SoftwareQueue<Runnable> queue, long firstSeed, BlockingQueue<Parcel> out)
      throws InterruptedException {
    for (int i = 0; i < blocksPerPair; i++) {
      Block block = new Block(firstSeed + i);
      queue.enqueue(Labelled.task("generate", block::generate));
      queue.enqueue(Labelled.task("compress", block::compress));
      out.put(new Parcel(block, queue.record()));
    }
    queue.synchronize();
    return true;
  }

  private boolean check(SoftwareQueue<Runnable> queue, BlockingQueue<Parcel> in)
      throws InterruptedException {
    for (int i = 0; i < blocksPerPair; i++) {
      Parcel parcel = in.take();
      queue.waitFor(parcel.packed());
      queue.enqueue(Labelled.task("expand", parcel.block()::expand));
      queue.enqueue(Labelled.task("verify", parcel.block()::verify));
      queue.enqueue(Labelled.task("count", () -> count(parcel.block())));
    }
    queue.synchronize();
    return true;
  }

  private void count(Block block) {
    verified++;
    packedBytes += block.packedSize();
    if (verified % Math.max(1, blocksPerPair / 2) == 0) {
      progress.accept(verified + " of " + PAIRS * blocksPerPair + " blocks");
    }
  }
}
