package dev.fenceline.examples.stages;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;

/** One try at a job. Its outputs wait in the job's own queue until it is armed. */
record Attempt(String job, int number, SoftwareQueue<Output> queue, Timeline armed) {
  /** Releases the outputs, and throws if the device refuses one. */
  void arm() throws InterruptedException {
    armed.signal(1);
    // Without this, queues would reach the lanes in no fixed order.
    queue.awaitConsumed();
  }

  /** Withdraws an attempt that is not armed. Outputs that the device has would still fire. */
  void cancel() {
    queue.cancel();
  }
}
