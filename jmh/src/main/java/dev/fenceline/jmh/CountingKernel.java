package dev.fenceline.jmh;

import dev.fenceline.device.opencl.ClBuffer;
import dev.fenceline.device.opencl.ClProgram;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.device.opencl.OpenClException;
import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;

/**
 * An OpenCL device with one tiny kernel, which adds to a counter so that every launch is counted.
 */
final class CountingKernel implements AutoCloseable {
  static final String KERNEL = "add";

  final OpenClDevice device = OpenClDevice.withQueues(1);
  final ClProgram program =
      device.build("kernel void add(global int* count, int step) { *count += step; }");

  /** Without profiling, which a runtime that times nothing would not ask for. */
  final long rawQueue =
      CL10.clCreateCommandQueue(device.context(), device.info().handle(), 0, (IntBuffer) null);

  ClBuffer newCounter() {
    ClBuffer counter = device.allocate(Integer.BYTES);
    OpenClException.check(
        CL10.clEnqueueWriteBuffer(
            rawQueue, counter.handle(), true, 0, BufferUtils.createIntBuffer(1), null, null),
        "clEnqueueWriteBuffer");
    return counter;
  }

  /** Call this once the launches have ended. */
  void requireCount(ClBuffer counter, long launches) {
    IntBuffer count = BufferUtils.createIntBuffer(1);
    OpenClException.check(
        CL10.clEnqueueReadBuffer(rawQueue, counter.handle(), true, 0, count, null, null),
        "clEnqueueReadBuffer");
    if (count.get(0) != launches) {
      throw new IllegalStateException(count.get(0) + " of " + launches + " launches ran");
    }
  }

  @Override
  public void close() {
    OpenClException.check(CL10.clReleaseCommandQueue(rawQueue), "clReleaseCommandQueue");
    device.close();
  }
}
