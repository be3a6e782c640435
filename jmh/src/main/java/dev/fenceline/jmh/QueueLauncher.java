package dev.fenceline.jmh;

import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.ClKernel;
import dev.fenceline.device.opencl.Grid;
import dev.fenceline.executor.SoftwareQueue;

/** A software queue, with a fresh command for each launch. */
final class QueueLauncher extends Launcher {
  private static final Grid ONE = Grid.of(1);

  private final SoftwareQueue<ClCommand> queue;
  private final ClKernel kernel;

  QueueLauncher(CountingKernel counting, SoftwareQueue<ClCommand> queue) {
    super(counting);
    this.queue = queue;
    this.kernel = counting.program.kernel(CountingKernel.KERNEL);
  }

  @Override
  void launch() {
    queue.enqueue(kernel.launch(ONE, counter, 1));
  }

  @Override
  void synchronize() throws InterruptedException {
    queue.synchronize();
  }

  @Override
  void throttle() {}
}
