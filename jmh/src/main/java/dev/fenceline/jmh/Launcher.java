package dev.fenceline.jmh;

import dev.fenceline.device.opencl.ClBuffer;

/**
 * One thread's way to launch the kernel of {@link CountingKernel}, and to wait for its launches.
 */
abstract class Launcher implements AutoCloseable {
  /** The default capacity of a software queue, and the most that a peer has in flight. */
  static final int BURST = 4096;

  final ClBuffer counter;
  private final CountingKernel counting;
  private long launches;

  Launcher(CountingKernel counting) {
    this.counting = counting;
    this.counter = counting.newCounter();
  }

  abstract void launch();

  abstract void synchronize() throws InterruptedException;

  /** Does nothing where the runtime itself holds a producer back. */
  void throttle() throws InterruptedException {
    synchronize();
  }

  final void launch(int count) {
    for (int i = 0; i < count; i++) {
      launch();
    }
    launches += count;
  }

  /** Call this once the launcher has synchronized. */
  @Override
  public void close() {
    counting.requireCount(counter, launches);
  }
}
