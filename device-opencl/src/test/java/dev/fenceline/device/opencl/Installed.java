package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assumptions.assumeThatCode;

import java.io.File;
import java.nio.IntBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CL12;

/**
 * The driver that this machine has. A test is skipped if none is installed, and fails if one does
 * not load.
 */
final class Installed {
  private Installed() {}

  static OpenClDevice open(int queues) {
    if (!isADriverRegistered()) {
      assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();
    }
    return OpenClDevice.withQueues(queues);
  }

  /** Looks where the loaders of Linux do. */
  private static boolean isADriverRegistered() {
    String[] names = new File("/etc/OpenCL/vendors").list((folder, name) -> name.endsWith(".icd"));
    return System.getenv("OCL_ICD_VENDORS") != null || (names != null && names.length > 0);
  }

  static IntBuffer ints(int... values) {
    return BufferUtils.createIntBuffer(values.length).put(values).flip();
  }

  static int[] contentsOf(IntBuffer buffer) {
    return IntStream.range(0, buffer.capacity()).map(buffer::get).toArray();
  }

  /** A user event, which holds a hardware queue until the test ends it. */
  static final class Gate implements AutoCloseable {
    final CountDownLatch reached = new CountDownLatch(1);
    private final long event;
    private final AtomicBoolean ended = new AtomicBoolean();

    Gate(OpenClDevice device) {
      event = CL11.clCreateUserEvent(device.context(), (IntBuffer) null);
    }

    ClCommand command() {
      return ClCommand.call(
          "gate",
          raw -> {
            PointerBuffer done = BufferUtils.createPointerBuffer(1);
            OpenClException.check(
                CL12.clEnqueueBarrierWithWaitList(
                    raw.handle(), BufferUtils.createPointerBuffer(1).put(0, event), done),
                "barrier");
            raw.watch(done.get(0));
            reached.countDown();
          });
    }

    void end(int status) {
      if (!ended.getAndSet(true)) {
        OpenClException.check(CL11.clSetUserEventStatus(event, status), "clSetUserEventStatus");
      }
    }

    @Override
    public void close() {
      end(QueueCalls.COMPLETE);
      OpenClException.check(CL11.clReleaseEvent(event), "clReleaseEvent");
    }
  }
}
