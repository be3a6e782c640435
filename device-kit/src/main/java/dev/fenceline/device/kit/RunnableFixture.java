package dev.fenceline.device.kit;

import dev.fenceline.device.Device;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

class RunnableFixture implements Fixture<Runnable> {
  private final Device<Runnable> device;
  private final Queue<Integer> marks = new ConcurrentLinkedQueue<>();
  private final Semaphore released = new Semaphore(0);

  RunnableFixture(Device<Runnable> device) {
    this.device = device;
  }

  @Override
  public Device<Runnable> device() {
    return device;
  }

  @Override
  public Runnable marking(int number) {
    return () -> marks.add(number);
  }

  @Override
  public List<Integer> marks() {
    return List.copyOf(marks);
  }

  /** It ignores interrupts, as a command that is stuck does. */
  @Override
  public Runnable holding() {
    return released::acquireUninterruptibly;
  }

  @Override
  public void release() {
    released.release();
  }

  @Override
  public Runnable failing() {
    return () -> {
      throw new Error("the conformance kit's failing command");
    };
  }
}
