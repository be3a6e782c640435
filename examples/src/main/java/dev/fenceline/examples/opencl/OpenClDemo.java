package dev.fenceline.examples.opencl;

import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.ClProgram;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.device.opencl.OpenClException;
import dev.fenceline.executor.WorkExecutor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Four producers share two command queues, and check every result against plain Java. */
public final class OpenClDemo {
  private static final int PRODUCERS = 4;
  private static final int CHUNKS = 32;

  static final String SOURCE =
      """
      kernel void scramble(global uint* cells, uint key) {
        uint x = cells[get_global_id(0)] ^ key;
        cells[get_global_id(0)] = (x ^ (x >> 15)) * 40503u + key;
      }
      """;

  private OpenClDemo() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    try {
      OpenClDevice.list().forEach(device -> System.out.println("found: " + device));
    } catch (OpenClException unavailable) {
      System.err.println(unavailable.getMessage());
      System.exit(1);
    }
    System.out.println(run(SOURCE));
  }

  static String run(String source) throws InterruptedException, ExecutionException {
    OpenClDevice device = OpenClDevice.withQueues(2);
    ExecutorService threads = Executors.newFixedThreadPool(PRODUCERS);
    try (WorkExecutor<ClCommand> executor = WorkExecutor.create(device);
        ClProgram program = device.build(source)) {
      List<Callable<Integer>> producers = new ArrayList<>();
      for (int key = 1; key <= PRODUCERS; key++) {
        int own = key;
        producers.add(
            () ->
                produce(
                    new DoubleBuffer(
                        "producer-" + own, executor, device, program.kernel("scramble")),
                    own));
      }
      long checked = 0;
      for (Future<Integer> producer : threads.invokeAll(producers)) {
        checked += producer.get();
      }
      return "%d producers on %s: all %d values match plain Java"
          .formatted(PRODUCERS, device, checked);
    } finally {
      threads.shutdown();
    }
  }

  /** Returns how many values it has checked. */
  private static int produce(DoubleBuffer pipeline, int key) throws InterruptedException {
    try (pipeline) {
      int[] input = new SplittableRandom(key).ints((long) CHUNKS * DoubleBuffer.CHUNK).toArray();
      int[] expected = Arrays.stream(input).map(cell -> scramble(cell, key)).toArray();
      int wrong = Arrays.mismatch(pipeline.process(input, key), expected);
      if (wrong >= 0) {
        throw new IllegalStateException("producer " + key + " got a wrong value at index " + wrong);
      }
      return input.length;
    }
  }

  private static int scramble(int cell, int key) {
    int x = cell ^ key;
    return (x ^ (x >>> 15)) * 40503 + key;
  }
}
