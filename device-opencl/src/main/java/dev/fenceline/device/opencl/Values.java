package dev.fenceline.device.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Java values as a kernel or a fill takes them. */
final class Values {
  private static final boolean IS_LITTLE_ENDIAN =
      ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

  private Values() {}

  /** A copy of its bytes, with a number in the host's order, or null if it is no such value. */
  static byte @Nullable [] bytesOf(@Nullable Object value) {
    if (value instanceof Integer number) {
      return lowBytes(number, Integer.BYTES);
    } else if (value instanceof Float number) {
      return lowBytes(Float.floatToRawIntBits(number), Float.BYTES);
    } else if (value instanceof Long number) {
      return lowBytes(number, Long.BYTES);
    } else if (value instanceof Double number) {
      return lowBytes(Double.doubleToRawLongBits(number), Double.BYTES);
    } else if (value instanceof Short number) {
      return lowBytes(number, Short.BYTES);
    } else if (value instanceof Byte number) {
      return lowBytes(number, Byte.BYTES);
    } else if (value instanceof ByteBuffer bytes) {
      byte[] copy = new byte[bytes.remaining()];
      bytes.get(bytes.position(), copy);
      return copy;
    }
    return null;
  }

  /** For a message, without calling a user's {@code toString}. */
  static String describe(@Nullable Object value) {
    if (value instanceof ByteBuffer bytes) {
      return "a ByteBuffer of " + bytes.remaining() + " bytes in " + bytes.order();
    }
    if (value == null || value instanceof ClBuffer || value instanceof LocalMemory) {
      return String.valueOf(value);
    }
    String type = value.getClass().getSimpleName();
    return bytesOf(value) == null ? "a " + type : "the " + type + " " + value;
  }

  private static byte[] lowBytes(long bits, int count) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[IS_LITTLE_ENDIAN ? i : count - 1 - i] = (byte) (bits >>> (Byte.SIZE * i));
    }
    return bytes;
  }
}
