package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.nio.Buffer;
import java.util.List;

/**
 * Memory on an {@link OpenClDevice}. Its methods make commands, which do nothing until they are
 * enqueued. Any thread may call them, and none blocks. Offsets and sizes are in bytes.
 *
 * <p>A range that lies outside the buffer throws {@link IllegalArgumentException}, and a closed
 * buffer {@link IllegalStateException}.
 */
public final class ClBuffer implements AutoCloseable {
  /** One call of the driver, which returns its event. */
  private interface Transfer {
    long enqueue(QueueCalls calls, long queue);
  }

  private static final int LONGEST_PATTERN = 128;

  final Resource resource;
  private final long size;

  private ClBuffer(Context context, long handle, long size) {
    this.resource = context.add(ObjectCalls.Type.BUFFER, handle, "a buffer of " + size + " bytes");
    this.size = size;
  }

  static ClBuffer allocate(Context context, long size) {
    Bounds.require("a buffer's size in bytes", size, 1, context.device.limits.largestBuffer());
    return new ClBuffer(context, context.objects.createBuffer(context.handle, size), size);
  }

  static ClBuffer adopt(Context context, long memory) {
    ObjectCalls.MemoryFacts facts =
        context.objects.describeMemory(Contexts.requireHandle("the buffer", memory));
    if (!facts.isBuffer() || facts.context() != context.handle) {
      throw new IllegalArgumentException(
          "0x%x is no buffer of this device's context: make one in context(), or for an image use ClCommand.call"
              .formatted(memory));
    }
    context.objects.retain(ObjectCalls.Type.BUFFER, memory);
    return new ClBuffer(context, memory, facts.size());
  }

  /** {@return its size in bytes} */
  public long size() {
    return size;
  }

  /**
   * {@return its {@code cl_mem}, which is valid while it is open and reachable, or a command holds
   * it} A {@link ClCommand#call} should read it beforehand, and name this buffer.
   *
   * @throws IllegalStateException if it is closed
   */
  public long handle() {
    resource.requireOpen();
    return resource.handle;
  }

  /**
   * Like {@link #write(long, Buffer)}, at the start.
   *
   * @param source a direct buffer
   * @return the command
   */
  public ClCommand write(Buffer source) {
    return write(0, source);
  }

  /**
   * Uploads what now lies between a direct buffer's position and its limit, which are not moved.
   * The contents are read as the command runs, so leave them alone until then.
   *
   * @param offset where the range begins in this buffer
   * @param source a direct buffer
   * @return the command
   * @throws IllegalArgumentException if it is a heap buffer, a typed one that is not in native
   *     order, or has been filled and not flipped
   */
  public ClCommand write(long offset, Buffer source) {
    HostMemory host = HostMemory.of(source);
    return overRange(
        "write",
        offset,
        host.size(),
        List.of(resource),
        (calls, queue) -> calls.write(queue, resource.handle, offset, host.size(), host.address()));
  }

  /**
   * Like {@link #read(long, Buffer)}, from the start.
   *
   * @param target a direct buffer
   * @return the command
   */
  public ClCommand read(Buffer target) {
    return read(0, target);
  }

  /**
   * Downloads into what now lies between a direct buffer's position and its limit, which are not
   * moved.
   *
   * @param offset where the range begins in this buffer
   * @param target a direct buffer
   * @return the command
   * @throws IllegalArgumentException if it is a heap buffer, a typed one that is not in native
   *     order, or read-only
   */
  public ClCommand read(long offset, Buffer target) {
    HostMemory host = HostMemory.of(target);
    if (target.isReadOnly()) {
      throw new IllegalArgumentException(
          "a read cannot fill a read-only host buffer: give a writable one");
    }
    return overRange(
        "read",
        offset,
        host.size(),
        List.of(resource),
        (calls, queue) -> calls.read(queue, resource.handle, offset, host.size(), host.address()));
  }

  /**
   * Copies all of this buffer to the start of another.
   *
   * @param target a buffer of the same device
   * @return the command
   */
  public ClCommand copyTo(ClBuffer target) {
    return copyTo(0, target, 0, size);
  }

  /**
   * Copies a range, to another buffer or within this one.
   *
   * @param offset where the range begins in this buffer
   * @param target a buffer of the same device
   * @param targetOffset where it begins in the target
   * @param bytes the length of the range
   * @return the command
   * @throws IllegalArgumentException if the ranges overlap, or the target is another device's
   */
  public ClCommand copyTo(long offset, ClBuffer target, long targetOffset, long bytes) {
    requireNonNull(target, "target is null").requireRange("copy", targetOffset, bytes);
    requireRange("copy", offset, bytes);
    long to = target.resource.handle;
    if (to == resource.handle && Math.abs(offset - targetOffset) < bytes) {
      throw new IllegalArgumentException(
          "a copy of %d bytes from offset %d to %d overlaps itself: go through another buffer"
              .formatted(bytes, offset, targetOffset));
    }
    return overRange(
        "copy",
        offset,
        bytes,
        List.of(resource, target.resource),
        (calls, queue) -> calls.copy(queue, resource.handle, offset, to, targetOffset, bytes));
  }

  /**
   * Like {@link #fill(long, long, Object)}, for the whole buffer.
   *
   * @param pattern the value to repeat
   * @return the command
   */
  public ClCommand fill(Object pattern) {
    return fill(0, size, pattern);
  }

  /**
   * Repeats a pattern over a range.
   *
   * @param offset where the range begins in this buffer
   * @param bytes the length of the range
   * @param pattern a value as for {@link ClKernel#launch}, of 1, 2, 4 and so on up to 128 bytes
   * @return the command
   * @throws IllegalArgumentException unless its size is such, and divides the offset and the length
   */
  public ClCommand fill(long offset, long bytes, Object pattern) {
    byte[] value = Values.bytesOf(pattern);
    if (value == null || Integer.bitCount(value.length) != 1 || value.length > LONGEST_PATTERN) {
      throw new IllegalArgumentException(
          "a fill's pattern cannot be %s: give a number, or a ByteBuffer of 1, 2, 4 and so on up to 128 bytes"
              .formatted(Values.describe(pattern)));
    }
    if (offset % value.length != 0 || bytes % value.length != 0) {
      throw new IllegalArgumentException(
          "a fill of %d bytes at offset %d does not fit its pattern: use multiples of %d"
              .formatted(bytes, offset, value.length));
    }
    return overRange(
        "fill",
        offset,
        bytes,
        List.of(resource),
        (calls, queue) -> calls.fill(queue, resource.handle, offset, bytes, value));
  }

  /** Refuses further commands, and frees the memory once those already enqueued are over. */
  @Override
  public void close() {
    resource.close();
  }

  @Override
  public String toString() {
    return resource.toString();
  }

  /** Before OpenCL 3.0 a driver may refuse an empty range. */
  private ClCommand overRange(
      String verb, long offset, long bytes, List<Resource> used, Transfer transfer) {
    requireRange(verb, offset, bytes);
    ClCommand.Action action =
        issue -> issue.endWith(transfer.enqueue(issue.calls(), issue.queue.handle));
    return new ClCommand(verb, bytes == 0 ? Issue::mark : action, used.toArray(new Resource[0]));
  }

  private void requireRange(String verb, long offset, long bytes) {
    if (offset < 0 || bytes < 0 || bytes > size - offset) {
      throw new IllegalArgumentException(
          "a %s of %d bytes at offset %d does not fit %s: keep it within 0 to %d"
              .formatted(verb, bytes, offset, this, size));
    }
  }
}
