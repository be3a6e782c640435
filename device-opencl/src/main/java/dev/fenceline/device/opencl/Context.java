package dev.fenceline.device.opencl;

import dev.fenceline.queues.Lifetime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.lwjgl.opencl.CL10;

/**
 * A {@code cl_context}, with its command queues, buffers and programs. It has one reference to
 * each, made or retained. It outlives any call that is using it when its device closes.
 */
final class Context {

  record QueueHandle(long handle, boolean isProfiled) {}

  final ObjectCalls objects;
  final Supplier<QueueCalls> newCalls;
  final DeviceInfo device;
  final long handle;

  /** Filled by the opening thread, before any other has the device. */
  final List<QueueHandle> queues = new ArrayList<>();

  /** Changed by any thread that holds the lifetime. Whoever removes one releases it. */
  private final Set<DriverObject> resources = ConcurrentHashMap.newKeySet();

  final Staging staging = new Staging(this);

  /**
   * The bytes of its buffers. Any thread raises it before an allocation, or lowers it after a
   * release.
   */
  private final AtomicLong bytesInUse = new AtomicLong();

  /** Zero until the first mapping. Written under the lock of the list of queues. */
  private volatile long mappingQueue;

  /** Set by a closing thread, before it releases the commands that it has given up on. */
  private volatile boolean keepsPinnedMemory;

  /** Set by the cleaner's thread. */
  private final AtomicBoolean hasLoggedALeak = new AtomicBoolean();

  private final Lifetime lifetime = new Lifetime(this::releaseAll);

  Context(Driver driver, DeviceInfo device, long handle) {
    this.objects = driver.objects();
    this.newCalls = driver.queues();
    this.device = device;
    this.handle = handle;
  }

  /** Runs a user's call, and keeps a close of the device from releasing the context meanwhile. */
  <T> T use(Supplier<T> call) {
    if (!lifetime.tryHold()) {
      throw refusal();
    }
    try {
      return call.get();
    } finally {
      lifetime.drop();
    }
  }

  /** Takes over one reference to an object. Call this inside {@link #use}. */
  Resource add(ObjectCalls.Type type, long handle, String description) {
    DriverObject object = new DriverObject(this);
    object.own(type, handle);
    resources.add(object);
    return new Resource(this, object, handle, description);
  }

  long bytesInUse() {
    return bytesInUse.get();
  }

  /** A driver may accept any number of buffers, and fail or swap only as they are used. */
  void reserve(long bytes) {
    long memory = device.limits.memory();
    long before = bytesInUse.getAndUpdate(used -> bytes > memory - used ? used : used + bytes);
    if (bytes > memory - before) {
      throw OpenClException.of(
          CL10.CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "for %d bytes, since %d of the device's %d are in use: close other buffers, or trim a pool"
              .formatted(bytes, before, memory),
          null);
    }
  }

  void giveBack(long bytes) {
    bytesInUse.addAndGet(-bytes);
  }

  /**
   * Returns a queue for mappings alone, so that they wait for no user's command. Call this inside
   * {@link #use}.
   */
  long mappingQueue() {
    synchronized (queues) {
      if (mappingQueue == 0) {
        mappingQueue = objects.createQueue(handle, device.handle());
      }
      return mappingQueue;
    }
  }

  /**
   * The driver has commands that may never end, and knows their pinned memory only by its address.
   */
  void keepPinnedMemory() {
    keepsPinnedMemory = true;
  }

  /** Call this just before a pinned buffer's release. It never throws, like {@link #release}. */
  void unmap(long buffer, long address) {
    try {
      if (keepsPinnedMemory) {
        objects.retain(ObjectCalls.Type.BUFFER, buffer);
      } else {
        objects.unmap(mappingQueue, buffer, address);
      }
    } catch (OpenClException refused) {
      Log.warn("the OpenCL driver could not unmap a buffer", refused);
    }
  }

  /** For the cleaner's thread, which calls this for a closed resource too. */
  void closeUnreachable(DriverObject object, String description) {
    if (!object.lifetime.isClosed()) {
      object.lifetime.close();
      if (!hasLoggedALeak.getAndSet(true)) {
        Log.warn(
            description
                + " was dropped without close(), and kept its memory until a garbage collection: close each buffer and program once its last command is enqueued",
            null);
      }
    }
  }

  void remove(DriverObject resource) {
    if (lifetime.tryHold()) { // Otherwise releaseAll releases it.
      resources.remove(resource);
      resource.release();
      lifetime.drop();
    }
  }

  /** Never throws: one object that the driver will not release must not keep the others. */
  void release(ObjectCalls.Type type, long object) {
    try {
      objects.release(type, object);
    } catch (OpenClException refused) {
      Log.warn("the OpenCL driver could not release an object", refused);
    }
  }

  void close() {
    lifetime.close();
  }

  IllegalStateException refusal() {
    return new IllegalStateException("the device on " + device + " is closed: open another");
  }

  private void releaseAll() {
    for (DriverObject resource : resources) {
      resource.lifetime.close();
      resource.release();
    }
    resources.clear();
    queues.forEach(queue -> release(ObjectCalls.Type.QUEUE, queue.handle));
    if (mappingQueue != 0) {
      release(ObjectCalls.Type.QUEUE, mappingQueue);
    }
    release(ObjectCalls.Type.CONTEXT, handle);
  }
}
