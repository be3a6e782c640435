package dev.fenceline.examples.baseline;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Like a real device's command, this takes time and no host core. */
public record IdleCommand(Duration time) implements Runnable {
  @Override
  public void run() {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
