package dev.fenceline.examples.images;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.memory.BufferPool;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Measures the contrast of many images. One graph is launched for each, the pixels come from a pool
 * in stream order, and each result is a future. No thread waits until all have been enqueued.
 */
public final class ImagesDemo {
  private static final int IMAGES = 500;
  private static final int PIXELS = 4096;

  record Result(List<Integer> contrasts, long allocations) {}

  /** The argument of one launch. Each field is written by one node. */
  private static final class Image {
    final int seed;
    final byte[] pixels;
    int darkest;
    int brightest;

    Image(int seed, byte[] pixels) {
      this.seed = seed;
      this.pixels = pixels;
    }

    void draw() {
      SplittableRandom random = new SplittableRandom(seed);
      for (int i = 0; i < PIXELS; i++) {
        pixels[i] = (byte) random.nextInt(1 + seed % 128);
      }
    }

    void findDarkest() {
      darkest = IntStream.range(0, PIXELS).map(i -> pixels[i]).min().orElseThrow();
    }

    void findBrightest() {
      brightest = IntStream.range(0, PIXELS).map(i -> pixels[i]).max().orElseThrow();
    }

    int contrast() {
      return brightest - darkest;
    }
  }

  private ImagesDemo() {}

  /** Returns a line of text, or throws if a result differs from that of a plain loop. */
  public static String run() throws InterruptedException {
    Result result = measureByGraph(IMAGES);
    if (!result.contrasts().equals(measureInALoop(IMAGES))) {
      throw new IllegalStateException("the contrasts differ from those of a plain loop");
    }
    return "%d launches, %d buffer allocated: every result equals that of a plain loop"
        .formatted(IMAGES, result.allocations());
  }

  static Result measureByGraph(int images) throws InterruptedException {
    Graph.Builder<Runnable, Image> nodes = Graph.builder("contrast");
    Graph.Node drawn = nodes.bind(image -> image::draw);
    nodes.bind(image -> image::findDarkest, drawn);
    nodes.bind(image -> image::findBrightest, drawn);
    Graph<Runnable, Image> graph = nodes.build();

    try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2));
        BufferPool<byte[]> pool =
            BufferPool.create(bytes -> new byte[(int) bytes], buffer -> {}, 1 << 20)) {
      SoftwareQueue<Runnable> queue = executor.newQueue("images");
      List<CompletableFuture<Integer>> contrasts = new ArrayList<>();
      for (int seed = 0; seed < images; seed++) {
        Image image = new Image(seed, pool.acquire(queue, PIXELS));
        graph.launch(queue, image);
        pool.release(queue, image.pixels); // The next image may have it, since it comes later.
        contrasts.add(SoftwareQueue.supplyAsync(queue, image::contrast));
      }
      return new Result(
          contrasts.stream().map(CompletableFuture::join).toList(), pool.stats().allocations());
    }
  }

  static List<Integer> measureInALoop(int images) {
    List<Integer> contrasts = new ArrayList<>();
    for (int seed = 0; seed < images; seed++) {
      Image image = new Image(seed, new byte[PIXELS]);
      image.draw();
      image.findDarkest();
      image.findBrightest();
      contrasts.add(image.contrast());
    }
    return contrasts;
  }
}
