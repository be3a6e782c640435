package dev.fenceline.jmh;

import dev.fenceline.device.opencl.OpenClException;
import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

/**
 * Bare LWJGL calls, with a {@code cl_kernel} of its own, on a command queue that others may share.
 */
final class RawLauncher extends Launcher {
  private final long queue;
  private final long kernel;
  private final long memory = counter.handle();
  private final PointerBuffer one = BufferUtils.createPointerBuffer(1).put(0, 1);
  private final @Nullable PointerBuffer event;
  private final long[] events = new long[BURST];
  private int taken;

  RawLauncher(CountingKernel counting, boolean takesEvents) {
    super(counting);
    this.queue = counting.rawQueue;
    this.kernel =
        CL10.clCreateKernel(counting.program.handle(), CountingKernel.KERNEL, (IntBuffer) null);
    this.event = takesEvents ? BufferUtils.createPointerBuffer(1) : null;
  }

  @Override
  void launch() {
    OpenClException.check(CL10.clSetKernelArg1p(kernel, 0, memory), "clSetKernelArg");
    OpenClException.check(CL10.clSetKernelArg1i(kernel, 1, 1), "clSetKernelArg");
    OpenClException.check(
        CL10.clEnqueueNDRangeKernel(queue, kernel, 1, null, one, null, null, event),
        "clEnqueueNDRangeKernel");
    if (event != null) {
      events[taken++] = event.get(0);
    }
  }

  @Override
  void synchronize() {
    OpenClException.check(CL10.clFinish(queue), "clFinish");
    while (taken > 0) {
      OpenClException.check(CL10.clReleaseEvent(events[--taken]), "clReleaseEvent");
    }
  }

  @Override
  public void close() {
    OpenClException.check(CL10.clReleaseKernel(kernel), "clReleaseKernel");
    super.close();
  }
}
