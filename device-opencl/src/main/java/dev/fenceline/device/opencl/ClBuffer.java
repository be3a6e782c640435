package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.nio.Buffer;
import java.util.List;

/**
 * Memory on an {@link OpenClDevice}. Most of its methods make commands, which do nothing until they
 * are enqueued. Any thread may call them, and none blocks. Offsets and sizes are in bytes.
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

  // These give the cl_mem that contains this buffer, and its offset there. Only a slice lies in
  // another's.
  private final long root;
  private final long origin;

  private ClBuffer(Context context, long handle, long size) {
    this(context, handle, size, handle, 0);
  }

  private ClBuffer(Context context, long handle, long size, long root, long origin) {
    this.resource = context.add(ObjectCalls.Type.BUFFER, handle, "a buffer of " + size + " bytes");
    this.size = size;
    this.root = root;
    this.origin = origin;
  }

  static ClBuffer allocate(Context context, long size) {
    Bounds.require("a buffer's size in bytes", size, 1, context.device.limits.largestBuffer());
    context.reserve(size);
    try {
      ClBuffer buffer =
          new ClBuffer(context, context.objects.createBuffer(context.handle, size), size);
      buffer.resource.beforeRelease(() -> context.giveBack(size));
      return buffer;
    } catch (RuntimeException | Error refusal) {
      context.giveBack(size);
      throw refusal;
    }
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
   * Makes a sub-buffer, which is a range of the same memory. It needs closing, and keeps that
   * memory until then. OpenCL leaves it undefined if two commands that may run at once use
   * overlapping buffers, and one of them writes.
   *
   * @param offset where it begins, a multiple of {@link DeviceInfo#sliceAlignment}
   * @param bytes its size, at least 1
   * @return the sub-buffer
   * @throws OpenClException if the driver refuses
   */
  public ClBuffer slice(long offset, long bytes) {
    Context context = resource.context;
    requireRange("slice", offset, Bounds.require("a slice's size in bytes", bytes, 1, size));
    if (offset % context.device.sliceAlignment() != 0) {
      throw new IllegalArgumentException(
          "a slice cannot begin at offset %d on this device: use a multiple of %d"
              .formatted(offset, context.device.sliceAlignment()));
    }
    resource.hold();
    try {
      return context.use(
          () -> {
            long handle = context.objects.createSubBuffer(root, origin + offset, bytes);
            ClBuffer slice = new ClBuffer(context, handle, bytes, root, origin + offset);
            slice.resource.beforeRelease(resource::drop);
            return slice;
          });
    } catch (RuntimeException | Error refusal) {
      resource.drop();
      throw refusal;
    }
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
   * Uploads a range of pinned memory, which is read as the command runs.
   *
   * @param offset where the range begins in this buffer
   * @param source pinned memory of the same device
   * @param sourceOffset where it begins there
   * @param bytes the length of the range
   * @return the command
   */
  public ClCommand write(long offset, PinnedBuffer source, long sourceOffset, long bytes) {
    long address = requireNonNull(source, "source is null").addressOf(sourceOffset, bytes);
    return overRange(
        "write",
        offset,
        bytes,
        List.of(resource, source.resource),
        (calls, queue) -> calls.write(queue, resource.handle, offset, bytes, address));
  }

  /**
   * Downloads into a range of pinned memory.
   *
   * @param offset where the range begins in this buffer
   * @param target pinned memory of the same device
   * @param targetOffset where it begins there
   * @param bytes the length of the range
   * @return the command
   */
  public ClCommand read(long offset, PinnedBuffer target, long targetOffset, long bytes) {
    long address = requireNonNull(target, "target is null").addressOf(targetOffset, bytes);
    return overRange(
        "read",
        offset,
        bytes,
        List.of(resource, target.resource),
        (calls, queue) -> calls.read(queue, resource.handle, offset, bytes, address));
  }

  /**
   * Like {@link #writeArray(long, Object)}, at the start.
   *
   * @param array of a primitive type other than boolean
   * @return the command
   */
  public ClCommand writeArray(Object array) {
    return writeArray(0, array);
  }

  /**
   * Uploads a whole Java array, through pinned memory that the device keeps for that. The array is
   * read as the driver is given the command, so leave it alone from the enqueue until the command
   * has ended. Behind a {@link #readArray} of that array, in the same queue or through a wait, it
   * uploads what that has read.
   *
   * @param offset where the range begins in this buffer
   * @param array of a primitive type other than boolean
   * @return the command
   * @throws IllegalArgumentException if it is no such array
   */
  public ClCommand writeArray(long offset, Object array) {
    HostArray host = HostArray.of(array);
    return overRange(
        "write",
        offset,
        host.size(),
        issued -> resource.context.staging.write(issued, host, resource.handle, offset),
        resource);
  }

  /**
   * Like {@link #readArray(long, Object)}, from the start.
   *
   * @param array of a primitive type other than boolean
   * @return the command
   */
  public ClCommand readArray(Object array) {
    return readArray(0, array);
  }

  /**
   * Fills a whole Java array, through pinned memory that the device keeps for that. The array has
   * its values before any event that covers the command completes.
   *
   * @param offset where the range begins in this buffer
   * @param array of a primitive type other than boolean
   * @return the command
   * @throws IllegalArgumentException if it is no such array
   */
  public ClCommand readArray(long offset, Object array) {
    HostArray host = HostArray.of(array);
    return overRange(
        "read",
        offset,
        host.size(),
        issued -> resource.context.staging.read(issued, host, resource.handle, offset),
        resource);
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
    if (target.root == root && Math.abs(origin + offset - target.origin - targetOffset) < bytes) {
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

  private ClCommand overRange(
      String verb, long offset, long bytes, List<Resource> used, Transfer transfer) {
    return overRange(
        verb,
        offset,
        bytes,
        issued -> issued.endWith(transfer.enqueue(issued.calls(), issued.queue.handle)),
        used.toArray(new Resource[0]));
  }

  /** Before OpenCL 3.0 a driver may refuse an empty range. */
  private ClCommand overRange(
      String verb, long offset, long bytes, ClCommand.Action action, Resource... used) {
    requireRange(verb, offset, bytes);
    return new ClCommand(verb, bytes == 0 ? IssuedCommand::mark : action, used);
  }

  private void requireRange(String verb, long offset, long bytes) {
    if (offset < 0 || bytes < 0 || bytes > size - offset) {
      throw new IllegalArgumentException(
          "a %s of %d bytes at offset %d does not fit %s: keep it within 0 to %d"
              .formatted(verb, bytes, offset, this, size));
    }
  }
}
