package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.Map;
import org.lwjgl.system.MemoryUtil;

/**
 * A Java array of numbers, whose elements move in native order.
 *
 * @param array the array itself
 * @param size its length in bytes
 */
record HostArray(Object array, long size) {
  private static final Map<Class<?>, Integer> ELEMENT_BYTES =
      Map.of(
          byte[].class, Byte.BYTES,
          short[].class, Short.BYTES,
          char[].class, Character.BYTES,
          int[].class, Integer.BYTES,
          long[].class, Long.BYTES,
          float[].class, Float.BYTES,
          double[].class, Double.BYTES);

  static HostArray of(Object array) {
    Integer bytes = ELEMENT_BYTES.get(requireNonNull(array, "array is null").getClass());
    if (bytes == null) {
      throw new IllegalArgumentException(
          "a %s cannot be transferred: give an array of byte, short, char, int, long, float or double"
              .formatted(array.getClass().getSimpleName()));
    }
    return new HostArray(array, (long) bytes * Array.getLength(array));
  }

  void copyTo(long address) {
    if (array instanceof byte[] bytes) {
      MemoryUtil.memCopy(bytes, address);
    } else if (array instanceof short[] shorts) {
      MemoryUtil.memCopy(shorts, address);
    } else if (array instanceof char[] chars) {
      MemoryUtil.memCopy(chars, address);
    } else if (array instanceof int[] ints) {
      MemoryUtil.memCopy(ints, address);
    } else if (array instanceof long[] longs) {
      MemoryUtil.memCopy(longs, address);
    } else if (array instanceof float[] floats) {
      MemoryUtil.memCopy(floats, address);
    } else {
      MemoryUtil.memCopy((double[]) array, address);
    }
  }

  void copyFrom(long address) {
    if (array instanceof byte[] bytes) {
      MemoryUtil.memCopy(address, bytes);
    } else if (array instanceof short[] shorts) {
      MemoryUtil.memCopy(address, shorts);
    } else if (array instanceof char[] chars) {
      MemoryUtil.memCopy(address, chars);
    } else if (array instanceof int[] ints) {
      MemoryUtil.memCopy(address, ints);
    } else if (array instanceof long[] longs) {
      MemoryUtil.memCopy(address, longs);
    } else if (array instanceof float[] floats) {
      MemoryUtil.memCopy(address, floats);
    } else {
      MemoryUtil.memCopy(address, (double[]) array);
    }
  }
}
