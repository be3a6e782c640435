package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a kernel. A driver checks at most an argument's size, so it would follow a
 * {@code long} as a pointer, or read an {@code int} as a {@code float}. This checks the type.
 */
final class Parameter {
  enum Space {
    BUFFER,
    LOCAL,
    VALUE,
    /** An image, a sampler, a pipe or a queue. */
    OPAQUE
  }

  /** Sets a value that was captured earlier. */
  interface Argument {
    void set(QueueCalls calls, long kernel, int index);
  }

  private record Scalar(Class<?> box, int bytes) {}

  private static final int LARGEST_VALUE = 32_768;
  private static final Pattern BUILT_IN = Pattern.compile("u?([a-z]+)(2|3|4|8|16)?");
  private static final Map<String, Scalar> SCALARS =
      Map.of(
          "char", new Scalar(Byte.class, 1),
          "short", new Scalar(Short.class, 2),
          "half", new Scalar(Short.class, 2),
          "int", new Scalar(Integer.class, 4),
          "float", new Scalar(Float.class, 4),
          "long", new Scalar(Long.class, 8),
          "double", new Scalar(Double.class, 8));

  final String name;
  final String type;
  final Space space;

  /** Only a built-in scalar takes a number: a typedef does not say what it stands for. */
  private final Class<?> box;

  /** Zero for a type of the program's own, whose size no call reveals. */
  private final int bytes;

  Parameter(String name, String type, Space space) {
    this.name = name;
    this.type = type;
    this.space = space;
    Matcher builtIn = BUILT_IN.matcher(type);
    Scalar scalar = builtIn.matches() ? SCALARS.get(builtIn.group(1)) : null;
    int width = scalar == null || builtIn.group(2) == null ? 1 : Integer.parseInt(builtIn.group(2));
    this.box = scalar != null && width == 1 ? scalar.box : ByteBuffer.class;
    this.bytes = scalar == null ? 0 : scalar.bytes * (width == 3 ? 4 : width);
  }

  boolean isBuffer() {
    return space == Space.BUFFER;
  }

  /** Null if the value does not fit. */
  @Nullable Argument capture(@Nullable Object value) {
    if (isBuffer() && (value == null || value instanceof ClBuffer)) {
      long handle = value instanceof ClBuffer buffer ? buffer.resource.handle : 0;
      return (calls, kernel, index) -> calls.setBuffer(kernel, index, handle);
    }
    if (space == Space.LOCAL && value instanceof LocalMemory local) {
      return (calls, kernel, index) -> calls.setLocal(kernel, index, local.bytes);
    }
    boolean isValue =
        space == Space.VALUE
            && (value instanceof ByteBuffer raw
                ? raw.order().equals(ByteOrder.nativeOrder())
                : box.isInstance(value));
    byte[] copy = isValue ? Values.bytesOf(value) : null;
    return copy != null && fits(copy.length)
        ? (calls, kernel, index) -> calls.setValue(kernel, index, copy)
        : null;
  }

  /** What to do about a value that does not fit. */
  String remedy() {
    return switch (space) {
      case BUFFER -> "give a ClBuffer, or null";
      case LOCAL -> "give a LocalMemory";
      case OPAQUE -> "launch this kernel from a ClCommand.call";
      case VALUE ->
          bytes == 0
              ? "give a ByteBuffer in native order with exactly its bytes, 1 to " + LARGEST_VALUE
              : "give "
                  + (box == ByteBuffer.class ? "" : "a boxed " + box.getSimpleName() + " or ")
                  + "a ByteBuffer of "
                  + bytes
                  + " bytes in native order";
    };
  }

  @Override
  public String toString() {
    return Text.quote(type + " " + name);
  }

  private boolean fits(int size) {
    return bytes == 0 ? size >= 1 && size <= LARGEST_VALUE : size == bytes;
  }
}
