package dev.fenceline.device.opencl;

import static org.lwjgl.system.MemoryUtil.NULL;

import java.nio.ByteBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Pointer;

/** One object's {@code clGet...Info} function, with a method for each type of answer. */
record Info(String function, Info.Query query) {
  /** The last four parameters, which all those functions share. */
  interface Query {
    int ask(int name, long size, long value, long sizeReturned);
  }

  /** A function that takes one handle before those. */
  interface Getter {
    int ask(long handle, int name, long size, long value, long sizeReturned);
  }

  static Info of(String function, Getter call, long handle) {
    return new Info(
        function, (name, size, value, returned) -> call.ask(handle, name, size, value, returned));
  }

  int asInt(int name) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      return MemoryUtil.memGetInt(fetch(stack, name, Integer.BYTES));
    }
  }

  long asLong(int name) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      return MemoryUtil.memGetLong(fetch(stack, name, Long.BYTES));
    }
  }

  /** A handle or a {@code size_t}. */
  long asPointer(int name) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      return MemoryUtil.memGetAddress(fetch(stack, name, Pointer.POINTER_SIZE));
    }
  }

  String asString(int name) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer size = stack.callocPointer(1);
      OpenClException.check(query.ask(name, 0, NULL, size.address()), function);
      // A log can outgrow the stack.
      ByteBuffer text = MemoryUtil.memCalloc(Math.toIntExact(size.get(0) + 1));
      try {
        OpenClException.check(
            query.ask(name, text.capacity(), MemoryUtil.memAddress(text), NULL), function);
        return MemoryUtil.memUTF8(MemoryUtil.memAddress(text)).strip();
      } finally {
        MemoryUtil.memFree(text);
      }
    }
  }

  private long fetch(MemoryStack stack, int name, int size) {
    long value = stack.nmalloc(Long.BYTES, size);
    OpenClException.check(query.ask(name, size, value, NULL), function);
    return value;
  }
}
