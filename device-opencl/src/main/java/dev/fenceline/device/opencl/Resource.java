package dev.fenceline.device.opencl;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * A buffer or a program of the driver's. It is released once its user has closed it and no command
 * holds it, or else with its context.
 */
final class Resource {
  final Context context;
  final long handle;
  private final String description;
  private final Lifetime lifetime = new Lifetime(this::leaveContext);

  /** The driver's objects that go with it, oldest first. Threads that hold it add kernels. */
  private final Deque<Runnable> releases = new ConcurrentLinkedDeque<>();

  /** For a thread that holds the context. */
  Resource(Context context, ObjectCalls.Type type, long handle, String description) {
    this.context = context;
    this.handle = handle;
    this.description = description;
    own(type, handle);
  }

  void own(ObjectCalls.Type type, long object) {
    releases.add(() -> context.release(type, object));
  }

  void hold() {
    if (!lifetime.tryHold()) {
      throw refusal();
    }
  }

  void drop() {
    lifetime.drop();
  }

  void requireOpen() {
    if (lifetime.isClosed()) {
      throw refusal();
    }
  }

  void requireOf(Context wanted) {
    if (context != wanted) {
      throw new IllegalArgumentException(
          "%s belongs to another OpenClDevice: copy between devices through host memory"
              .formatted(this));
    }
  }

  void close() {
    lifetime.close();
  }

  /** For the context, once. */
  void release() {
    releases.descendingIterator().forEachRemaining(Runnable::run);
  }

  @Override
  public String toString() {
    return description;
  }

  private void leaveContext() {
    context.remove(this);
  }

  private IllegalStateException refusal() {
    return new IllegalStateException(
        this + " is closed, or its device is: close it only after the last enqueue that uses it");
  }
}
