package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.queues.Bounds;

/** Pools of an {@link OpenClDevice}'s memory, which hand it out in stream order. */
public final class ClPools {
  private ClPools() {}

  /**
   * Makes a pool of device memory. A buffer may be larger than was asked for, so give lengths to
   * {@link ClBuffer#fill(long, long, Object)} and to copies. Release each, and close none.
   *
   * @param device has the memory
   * @param limitBytes the most that its buffers may have together
   * @return the pool, whose buffers the device's close also frees
   * @throws IllegalArgumentException unless the limit is from 1 to the device's memory
   */
  public static BufferPool<ClBuffer> ofDeviceMemory(OpenClDevice device, long limitBytes) {
    long memory = requireNonNull(device, "device is null").info().memoryBytes();
    Bounds.require("a pool's limit in bytes", limitBytes, 1, memory);
    return BufferPool.create(
        device::allocate, ClBuffer::close, limitBytes, device.info().limits.largestBuffer());
  }

  /**
   * Makes a pool of pinned host memory. Its last user may still be running as a buffer is acquired,
   * so fill it from a callback of that queue.
   *
   * @param device whose driver allocates it
   * @param limitBytes the most that its buffers may have together
   * @return the pool, whose buffers the device's close also frees
   * @throws IllegalArgumentException if the limit is less than 1
   */
  public static BufferPool<PinnedBuffer> ofPinnedMemory(OpenClDevice device, long limitBytes) {
    requireNonNull(device, "device is null");
    return BufferPool.create(
        device::allocatePinned,
        PinnedBuffer::close,
        limitBytes,
        device.info().limits.largestBuffer());
  }
}
