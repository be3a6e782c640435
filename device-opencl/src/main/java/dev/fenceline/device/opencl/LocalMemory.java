package dev.fenceline.device.opencl;

import dev.fenceline.queues.Bounds;

/**
 * The argument for a kernel's {@code local} pointer: room that each work-group has to itself.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class LocalMemory {
  final int bytes;

  private LocalMemory(int bytes) {
    this.bytes = bytes;
  }

  /**
   * Asks for room of a size.
   *
   * @param bytes its size
   * @return the argument
   * @throws IllegalArgumentException if that is below 1
   */
  public static LocalMemory ofBytes(int bytes) {
    return new LocalMemory(
        (int) Bounds.require("local memory in bytes", bytes, 1, Integer.MAX_VALUE));
  }

  @Override
  public String toString() {
    return bytes + " bytes of local memory";
  }
}
