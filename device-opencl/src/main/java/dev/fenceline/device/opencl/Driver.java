package dev.fenceline.device.opencl;

import java.util.function.Supplier;

/**
 * All the OpenCL that the device uses, so that a test can put a stricter driver in its place. Any
 * call may throw {@link OpenClException}.
 *
 * @param queues makes the calls for one hardware queue, which share their scratch memory
 */
record Driver(ObjectCalls objects, Supplier<QueueCalls> queues) {
  /** The installed drivers, behind their loader. */
  static Driver load() {
    Loader.load();
    return new Driver(new LwjglObjects(), LwjglQueues::new);
  }
}
