package dev.fenceline.examples.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.opencl.ClBuffer;
import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.ClKernel;
import dev.fenceline.device.opencl.Grid;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One producer. It has a queue for transfers and a queue for kernels, and two sets of buffers, so
 * that one chunk is uploaded while the kernel works on the one before.
 */
final class DoubleBuffer implements AutoCloseable {
  static final int CHUNK = 1 << 16;

  private final SoftwareQueue<ClCommand> transfer;
  private final SoftwareQueue<ClCommand> compute;
  private final ClKernel kernel;
  private final List<Half> halves;

  DoubleBuffer(
      String name, WorkExecutor<ClCommand> executor, OpenClDevice device, ClKernel kernel) {
    this.transfer = executor.newQueue(name + "-transfer", 0);
    this.compute = executor.newQueue(name + "-compute", 1);
    this.kernel = kernel;
    this.halves = List.of(new Half(device), new Half(device));
  }

  /** Runs the kernel over some whole chunks, with a key of this producer's own. */
  int[] process(int[] input, int key) throws InterruptedException {
    int[] output = new int[input.length];
    int chunks = input.length / CHUNK;
    for (int chunk = 0; chunk <= chunks; chunk++) {
      if (chunk < chunks) {
        start(halves.get(chunk % 2), input, chunk * CHUNK, key);
      }
      if (chunk > 0) {
        finish(halves.get((chunk - 1) % 2), output, (chunk - 1) * CHUNK);
      }
    }
    return output;
  }

  @Override
  public void close() {
    try (transfer;
        compute) {
      halves.forEach(half -> half.onDevice.close());
    }
  }

  private void start(Half half, int[] input, int from, int key) {
    half.onHost.put(0, input, from, CHUNK);
    transfer.enqueue(half.onDevice.write(half.onHost));
    compute.waitFor(transfer.record());
    compute.enqueue(kernel.launch(Grid.of(CHUNK), half.onDevice, key));
    half.computed = compute.record();
  }

  /** Comes after the next chunk's start, so that this wait does not hold that upload back. */
  private void finish(Half half, int[] output, int from) throws InterruptedException {
    transfer.waitFor(requireNonNull(half.computed));
    transfer.enqueue(half.onDevice.read(half.onHost));
    transfer.synchronize();
    half.onHost.get(0, output, from, CHUNK);
  }

  private static final class Half {
    final IntBuffer onHost =
        ByteBuffer.allocateDirect(CHUNK * Integer.BYTES)
            .order(ByteOrder.nativeOrder())
            .asIntBuffer();
    final ClBuffer onDevice;
    @Nullable Event computed;

    Half(OpenClDevice device) {
      onDevice = device.allocate((long) CHUNK * Integer.BYTES);
    }
  }
}
