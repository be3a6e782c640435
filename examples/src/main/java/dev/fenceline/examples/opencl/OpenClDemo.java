package dev.fenceline.examples.opencl;

import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.device.opencl.OpenClException;
import dev.fenceline.executor.memory.PoolStats;
import java.time.Duration;
import java.util.Locale;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/**
 * Thirty-two clients call an {@link InferenceServer}, and check every answer against plain Java.
 */
public final class OpenClDemo {
  private static final int CLIENTS = 32;
  private static final int REQUESTS_A_CLIENT = 200;

  /** Each fourth request has a deadline, of 1 to 64 ms. */
  private static final int WITH_DEADLINE = 4;

  private static final float TOLERANCE = 1e-3f;

  private final Model model = Model.random(new SplittableRandom(1));

  // The clients add to both.
  private final Queue<Long> latencies = new ConcurrentLinkedQueue<>();
  private final LongAdder late = new LongAdder();

  private OpenClDemo() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    try {
      OpenClDevice.list().forEach(device -> System.out.println("found: " + device));
    } catch (OpenClException unavailable) {
      System.err.println(unavailable.getMessage());
      System.exit(1);
    }
    System.out.println(run(Layer.SOURCE, REQUESTS_A_CLIENT));
  }

  static String run(String source, int requestsAClient)
      throws InterruptedException, ExecutionException {
    OpenClDemo demo = new OpenClDemo();
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try (InferenceServer server = new InferenceServer(demo.model, source)) {
      // A driver may compile at the first launch.
      server.infer(new float[Model.INPUTS], null).get();
      long start = System.nanoTime();
      for (Future<?> client :
          threads.invokeAll(
              IntStream.range(0, CLIENTS)
                  .mapToObj(
                      seed -> Executors.callable(() -> demo.call(server, seed, requestsAClient)))
                  .toList())) {
        client.get();
      }
      return demo.report(server, (System.nanoTime() - start) / 1e9);
    } finally {
      threads.shutdown();
    }
  }

  private void call(InferenceServer server, int seed, int requests) {
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; i < requests; i++) {
      float[] input = new float[Model.INPUTS];
      IntStream.range(0, input.length).forEach(at -> input[at] = (float) random.nextGaussian());
      Duration timeout = i % WITH_DEADLINE == 0 ? Duration.ofMillis(1L << random.nextInt(7)) : null;
      long start = System.nanoTime();
      try {
        float[] answer = server.infer(input, timeout).join();
        latencies.add(System.nanoTime() - start);
        requireClose(answer, model.apply(input));
      } catch (CompletionException failure) {
        if (!(failure.getCause() instanceof TimeoutException)) {
          throw failure;
        }
        late.increment();
      }
    }
  }

  private String report(InferenceServer server, double seconds) {
    double[] millis = latencies.stream().mapToDouble(nanos -> nanos / 1e6).sorted().toArray();
    PoolStats memory = server.memory();
    return String.format(
        Locale.ROOT,
        """
        %d clients on %s
        %d answers, all as in plain Java; %d requests missed their deadlines
        %.0f answers a second; median %.1f ms, p90 %.1f ms, p99 %.1f ms
        peak memory for requests %d KiB: %d buffers were made, and reused %d times\
        """,
        CLIENTS,
        server,
        millis.length,
        late.sum(),
        millis.length / seconds,
        millis[millis.length / 2],
        millis[millis.length * 9 / 10],
        millis[millis.length * 99 / 100],
        memory.peakBytes() / 1024,
        memory.allocations(),
        memory.reuses());
  }

  private static void requireClose(float[] answer, float[] expected) {
    for (int i = 0; i < expected.length; i++) {
      if (!(Math.abs(answer[i] - expected[i]) <= TOLERANCE)) {
        throw new IllegalStateException(
            "output %d is %s, where plain Java gives %s".formatted(i, answer[i], expected[i]));
      }
    }
  }
}
