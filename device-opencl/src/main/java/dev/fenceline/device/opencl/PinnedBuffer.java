package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.lwjgl.system.MemoryUtil;

/**
 * Host memory that the driver has allocated, and so can pin. A GPU copies to and from it directly,
 * beside its kernels. {@link ClBuffer#write(long, PinnedBuffer, long, long)} and {@link
 * ClBuffer#read(long, PinnedBuffer, long, long)} make those commands.
 *
 * <p>The methods here act at once, on the calling thread. So use them only while no command uses
 * that range, or from a callback in the queue's order. Any thread may call them, and none waits for
 * a command. Offsets and sizes are in bytes. A range that lies outside it throws {@link
 * IllegalArgumentException}, and a closed buffer {@link IllegalStateException}.
 */
public final class PinnedBuffer implements AutoCloseable {
  final Resource resource;
  private final long address;
  private final long size;

  private PinnedBuffer(Resource resource, long address, long size) {
    this.resource = resource;
    this.address = address;
    this.size = size;
  }

  /** The caller must hold the context. */
  static PinnedBuffer allocate(Context context, long size) {
    Bounds.require(
        "a pinned buffer's size in bytes", size, 1, context.device.limits.largestBuffer());
    long queue = context.mappingQueue();
    long handle = context.objects.createHostBuffer(context.handle, size);
    Resource resource =
        context.add(ObjectCalls.Type.BUFFER, handle, "a pinned buffer of " + size + " bytes");
    try {
      long address = context.objects.map(queue, handle, size);
      resource.beforeRelease(() -> context.unmap(handle, address));
      return new PinnedBuffer(resource, address, size);
    } catch (RuntimeException | Error refusal) {
      resource.close();
      throw refusal;
    }
  }

  /** {@return its size in bytes} */
  public long size() {
    return size;
  }

  /**
   * Copies a whole Java array in.
   *
   * @param offset where the range begins
   * @param array of a primitive type other than boolean
   */
  public void put(long offset, Object array) {
    HostArray host = HostArray.of(array);
    long start = addressOf(offset, host.size());
    holding(() -> host.copyTo(start));
  }

  /**
   * Fills a whole Java array.
   *
   * @param offset where the range begins
   * @param array of a primitive type other than boolean
   */
  public void get(long offset, Object array) {
    HostArray host = HostArray.of(array);
    long start = addressOf(offset, host.size());
    holding(() -> host.copyFrom(start));
  }

  /**
   * Gives an action a range of the memory itself, as to read a file straight into it.
   *
   * @param offset where the range begins
   * @param bytes its length
   * @param action is given a view in native order, which it must not keep: a use after the close
   *     would touch freed memory
   */
  public void access(long offset, int bytes, Consumer<? super ByteBuffer> action) {
    requireNonNull(action, "action is null");
    long start = addressOf(offset, bytes);
    holding(() -> action.accept(MemoryUtil.memByteBuffer(start, bytes)));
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

  long addressOf(long offset, long bytes) {
    if (offset < 0 || bytes < 0 || bytes > size - offset) {
      throw new IllegalArgumentException(
          "%d bytes at offset %d do not fit %s: keep them within 0 to %d"
              .formatted(bytes, offset, this, size));
    }
    return address + offset;
  }

  /** Neither its own close nor its device's may free the memory meanwhile. */
  private void holding(Runnable access) {
    resource.hold();
    try {
      resource.context.use(
          () -> {
            access.run();
            return this;
          });
    } finally {
      resource.drop();
    }
  }
}
