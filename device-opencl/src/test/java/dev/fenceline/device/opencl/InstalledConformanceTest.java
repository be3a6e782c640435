package dev.fenceline.device.opencl;

import dev.fenceline.device.Device;
import dev.fenceline.device.kit.DeviceConformance;
import dev.fenceline.device.kit.Fixture;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;

class InstalledConformanceTest extends DeviceConformance<ClCommand> {
  @Override
  protected Fixture<ClCommand> newFixture() {
    return new Marks(Installed.open(2));
  }

  /**
   * A kernel writes each number's turn and its count of runs, and a read brings those to the host.
   */
  private static final class Marks implements Fixture<ClCommand> {
    private static final int MOST = 2000;
    private static final String SOURCE =
        "kernel void mark(global int* log, int at) { log[at] = ++log[0]; log[at + 1]++; }";

    private final OpenClDevice device;
    private final Installed.Gate gate;
    private final ClKernel kernel;
    private final long[] kernels = new long[2];
    private final long[] logs = new long[2];
    private final IntBuffer seen = BufferUtils.createIntBuffer(2 * MOST + 2);

    Marks(OpenClDevice device) {
      this.device = device;
      this.gate = new Installed.Gate(device);
      ClProgram program = device.build(SOURCE);
      this.kernel = program.kernel("mark");
      for (int i = 0; i < 2; i++) {
        kernels[i] = CL10.clCreateKernel(program.handle(), "mark", (IntBuffer) null);
        logs[i] = CL10.clCreateBuffer(device.context(), CL10.CL_MEM_COPY_HOST_PTR, seen, null);
      }
    }

    @Override
    public Device<ClCommand> device() {
      return device;
    }

    @Override
    public ClCommand marking(int number) {
      int at = 2 * number + 2;
      return ClCommand.call(
          "mark",
          raw -> {
            int own = raw.hardwareQueue();
            PointerBuffer one = BufferUtils.createPointerBuffer(1).put(0, 1);
            OpenClException.check(
                CL10.clSetKernelArg1p(kernels[own], 0, logs[own])
                    | CL10.clSetKernelArg1i(kernels[own], 1, at)
                    | CL10.clEnqueueNDRangeKernel(
                        raw.handle(), kernels[own], 1, null, one, null, null, null)
                    | CL10.clEnqueueReadBuffer(
                        raw.handle(), logs[own], false, 4L * at, seen.slice(at, 2), null, null),
                "one of a mark's calls");
          });
    }

    @Override
    public List<Integer> marks() {
      int[] log = Installed.contentsOf(seen);
      return IntStream.range(0, MOST)
          .filter(number -> log[2 * number + 2] > 0)
          .boxed()
          .sorted(Comparator.comparing(number -> log[2 * number + 2]))
          .flatMap(number -> Collections.nCopies(log[2 * number + 3], number).stream())
          .toList();
    }

    @Override
    public ClCommand holding() {
      return gate.command();
    }

    @Override
    public void release() {
      gate.end(QueueCalls.COMPLETE);
    }

    @Override
    public ClCommand failing() {
      return kernel.launch(Grid.of(1 << 30).inGroupsOf(1 << 30), device.allocate(16), 2);
    }

    @Override
    public void close() {
      gate.close();
      Arrays.stream(kernels).forEach(CL10::clReleaseKernel);
      Arrays.stream(logs).forEach(CL10::clReleaseMemObject);
    }
  }
}
