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

  QueueLauncher(Tallies tallies, SoftwareQueue<ClCommand> queue) {
    super(tallies);
    this.queue = queue;
    this.kernel = tallies.program.kernel(Tallies.KERNEL);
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
