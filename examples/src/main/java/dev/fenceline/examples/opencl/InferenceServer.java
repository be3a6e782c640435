package dev.fenceline.examples.opencl;

import dev.fenceline.device.opencl.ClBuffer;
import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.ClKernel;
import dev.fenceline.device.opencl.ClPools;
import dev.fenceline.device.opencl.Grid;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.executor.memory.PoolStats;
import dev.fenceline.executor.scope.Scope;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a model on OpenCL. The model is one graph, and each request is a scope with pooled buffers.
 */
final class InferenceServer implements AutoCloseable {
  private static final long POOL_BYTES = 1 << 20;

  private final OpenClDevice device = OpenClDevice.withQueues(2);
  private final WorkExecutor<ClCommand> executor = WorkExecutor.create(device);
  private final BufferPool<ClBuffer> pool = ClPools.ofDeviceMemory(device, POOL_BYTES);
  private final Graph<ClCommand, Request> graph;

  /** What one launch of the graph works on. */
  private static final class Request {
    final float[] input;
    final float[] output = new float[Model.OUTPUTS];
    final ClBuffer in;
    final ClBuffer stem;
    final ClBuffer left;
    final ClBuffer right;
    final ClBuffer out;

    Request(float[] input, IntFunction<ClBuffer> floats) {
      this.input = input;
      this.in = floats.apply(Model.INPUTS);
      this.stem = floats.apply(Model.HIDDEN);
      this.left = floats.apply(Model.HIDDEN);
      this.right = floats.apply(Model.HIDDEN);
      this.out = floats.apply(Model.OUTPUTS);
    }
  }

  /** A layer whose weights are on the device. */
  private record Dense(ClKernel kernel, Layer layer, ClBuffer weights) {
    ClCommand of(ClBuffer in, @Nullable ClBuffer more, ClBuffer out) {
      return kernel.launch(Grid.of(layer.outputs), weights, layer.inputs, in, more, out);
    }
  }

  InferenceServer(Model model, String source) {
    try (SoftwareQueue<ClCommand> setup = executor.newQueue("setup")) {
      ClKernel kernel = device.build(source).kernel("dense");
      graph = graphOf(model, layer -> upload(kernel, layer, setup));
    } catch (RuntimeException unbuilt) {
      executor.close();
      throw unbuilt;
    }
  }

  /** Any thread may call this. Without a deadline, the timeout is null. */
  CompletableFuture<float[]> infer(float[] input, @Nullable Duration timeout) {
    try (Scope<ClCommand> scope = Scope.open(executor, "request")) {
      SoftwareQueue<ClCommand> queue = scope.newQueue();
      Request request =
          new Request(
              input, floats -> scope.own(pool.lease(queue, (long) Float.BYTES * floats)).buffer());
      graph.launch(queue, request);
      if (timeout != null) {
        scope.cancelAfter(timeout);
      }
      return scope.finish(() -> request.output);
    }
  }

  PoolStats memory() {
    return pool.stats();
  }

  /** Answers the requests that it has. Closing the executor frees all that is on the device. */
  @Override
  public void close() {
    try (pool) {
      executor.close();
    }
  }

  @Override
  public String toString() {
    return device.toString();
  }

  private Dense upload(ClKernel kernel, Layer layer, SoftwareQueue<ClCommand> queue) {
    ClBuffer weights = device.allocate((long) Float.BYTES * layer.weights.length);
    queue.enqueue(weights.writeArray(layer.weights));
    return new Dense(kernel, layer, weights);
  }

  private static Graph<ClCommand, Request> graphOf(Model model, Function<Layer, Dense> upload) {
    Dense stem = upload.apply(model.stem());
    Dense left = upload.apply(model.left());
    Dense right = upload.apply(model.right());
    Dense head = upload.apply(model.head());
    Graph.Builder<ClCommand, Request> nodes = Graph.builder("model");
    Graph.Node sent = nodes.bind(it -> it.in.writeArray(it.input)).named("upload");
    Graph.Node stemmed = nodes.bind(it -> stem.of(it.in, null, it.stem), sent).named("stem");
    Graph.Node one = nodes.bind(it -> left.of(it.stem, null, it.left), stemmed).named("left");
    Graph.Node two = nodes.bind(it -> right.of(it.stem, null, it.right), stemmed).named("right");
    Graph.Node summed =
        nodes.bind(it -> head.of(it.left, it.right, it.out), one, two).named("head");
    nodes.bind(it -> it.out.readArray(it.output), summed).named("download");
    return nodes.build();
  }
}
