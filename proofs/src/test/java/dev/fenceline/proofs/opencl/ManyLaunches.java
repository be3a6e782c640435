package dev.fenceline.proofs.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.opencl.ClBuffer;
import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.ClKernel;
import dev.fenceline.device.opencl.Grid;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL12;

/**
 * Launches on two command queues that wait for each other, with buffers coming and going, and
 * prints by how many KiB the process grew.
 */
public final class ManyLaunches {
  private static final int WARM_UP = 50_000;
  private static final int TURN = 100;

  private static final ClCommand LEAK =
      ClCommand.call(
          "leak",
          raw ->
              CL12.clEnqueueMarkerWithWaitList(
                  raw.handle(), null, BufferUtils.createPointerBuffer(1)));

  private final OpenClDevice device = OpenClDevice.withQueues(2);
  private final WorkExecutor<ClCommand> executor = WorkExecutor.create(device);
  private final List<SoftwareQueue<ClCommand>> queues =
      List.of(
          executor.newQueue("plain", 0),
          executor.queue("exclusive").hardwareQueue(1).exclusive().open());
  private final ClKernel add =
      device
          .build("kernel void add(global int* sum, global int* step) { *sum += *step; }")
          .kernel("add");
  private final ClBuffer sum = device.allocate(4);

  private ManyLaunches() {}

  public static void main(String[] args) throws Exception {
    ManyLaunches run = new ManyLaunches();
    try {
      run.launch(WARM_UP, false);
      long before = residentKiB();
      run.launch(Integer.parseInt(args[0]), Boolean.parseBoolean(args[1]));
      System.out.println(residentKiB() - before);
    } finally {
      run.executor.close();
    }
  }

  private void launch(int count, boolean leaks) throws InterruptedException {
    queues.get(1).enqueue(sum.fill(0));
    for (int turn = 0; turn < count / TURN; turn++) {
      SoftwareQueue<ClCommand> queue = queues.get(turn % 2);
      queue.waitFor(queues.get(1 - turn % 2).record());
      try (ClBuffer step = device.allocate(16_384)) {
        queue.enqueue(step.fill(1));
        for (int i = 0; i < TURN; i++) {
          queue.enqueue(leaks ? LEAK : add.launch(Grid.of(1), sum, step));
        }
      }
    }
    IntBuffer total = BufferUtils.createIntBuffer(1);
    queues.get(1).enqueue(sum.read(total));
    executor.synchronize();
    assertThat(total.get(0)).isEqualTo(leaks ? 0 : count);
  }

  private static long residentKiB() throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(each -> each.startsWith("VmRSS:"))
            .findAny()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", ""));
  }
}
