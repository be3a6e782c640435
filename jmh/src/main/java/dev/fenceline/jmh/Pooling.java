package dev.fenceline.jmh;

import dev.fenceline.device.opencl.ClBuffer;
import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.ClPools;
import dev.fenceline.device.opencl.OpenClException;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.memory.BufferPool;
import java.nio.IntBuffer;
import java.util.concurrent.TimeUnit;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A buffer of 1 MiB on a real OpenCL driver: from a warm pool, or made and released each time. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class Pooling {
  private static final int BYTES = 1 << 20;

  private final CountingKernel counting = new CountingKernel();
  private final WorkExecutor<ClCommand> executor = WorkExecutor.create(counting.device);
  private final SoftwareQueue<ClCommand> queue = executor.queue("pooling").shared().open();
  private final BufferPool<ClBuffer> pool = ClPools.ofDeviceMemory(counting.device, 4L * BYTES);
  private final long context = counting.device.context();
  private final IntBuffer code = BufferUtils.createIntBuffer(1);
  private final IntBuffer oneInt = BufferUtils.createIntBuffer(1);

  @Benchmark
  public ClBuffer acquireAndRelease() {
    ClBuffer buffer = pool.acquire(queue, BYTES);
    pool.release(queue, buffer);
    return buffer;
  }

  /** A driver may find the memory only at the first use, so this writes four bytes. */
  @Benchmark
  public void createTouchAndRelease() {
    long memory = CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, BYTES, code);
    OpenClException.check(code.get(0), "clCreateBuffer");
    OpenClException.check(
        CL10.clEnqueueWriteBuffer(counting.rawQueue, memory, true, 0, oneInt, null, null),
        "clEnqueueWriteBuffer");
    OpenClException.check(CL10.clReleaseMemObject(memory), "clReleaseMemObject");
  }

  @TearDown
  public void stop() {
    long allocations = pool.stats().allocations();
    pool.close();
    executor.close();
    counting.close();
    if (allocations > 1) {
      throw new IllegalStateException("a warm pool made " + allocations + " buffers");
    }
  }
}
