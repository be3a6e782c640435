package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.lwjgl.system.MemoryUtil;

/**
 * The bytes between a direct buffer's position and its limit, as those were when the command was
 * made.
 *
 * @param owner keeps them from being collected
 */
record HostMemory(Buffer owner, long address, long size) {
  static HostMemory of(Buffer buffer) {
    if (!requireNonNull(buffer, "the host buffer is null").isDirect()) {
      throw new IllegalArgumentException(
          "a heap buffer (%s) can move while the driver uses it: use ByteBuffer.allocateDirect"
              .formatted(buffer.getClass().getSimpleName()));
    }
    if (buffer.position() > 0 && !buffer.hasRemaining()) {
      throw new IllegalArgumentException(
          "the host buffer's position is at its limit, %d, so nothing would move: flip or rewind it"
              .formatted(buffer.limit()));
    }
    if (!orderOf(buffer).equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "the host buffer's numbers are %s, and a kernel reads them as %s: call order(ByteOrder.nativeOrder()) on the ByteBuffer before you take a view of it"
              .formatted(orderOf(buffer), ByteOrder.nativeOrder()));
    }
    Buffer slice = buffer.slice(); // This reads both ends at one moment.
    return new HostMemory(
        slice, MemoryUtil.memAddress0(slice), slice.capacity() * elementBytes(slice));
  }

  /** A {@link ByteBuffer} is taken as plain bytes, which have no order. */
  private static ByteOrder orderOf(Buffer buffer) {
    if (buffer instanceof FloatBuffer floats) {
      return floats.order();
    } else if (buffer instanceof DoubleBuffer doubles) {
      return doubles.order();
    } else if (buffer instanceof IntBuffer ints) {
      return ints.order();
    } else if (buffer instanceof LongBuffer longs) {
      return longs.order();
    } else if (buffer instanceof ShortBuffer shorts) {
      return shorts.order();
    }
    return buffer instanceof CharBuffer chars ? chars.order() : ByteOrder.nativeOrder();
  }

  private static long elementBytes(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return Byte.BYTES;
    }
    if (buffer instanceof ShortBuffer || buffer instanceof CharBuffer) {
      return Short.BYTES;
    }
    return buffer instanceof IntBuffer || buffer instanceof FloatBuffer
        ? Integer.BYTES
        : Long.BYTES;
  }
}
