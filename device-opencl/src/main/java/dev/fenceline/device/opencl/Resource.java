package dev.fenceline.device.opencl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/**
 * A buffer, on the device or pinned, or a program, as its user's objects and commands refer to it.
 * It is released once it is closed or unreachable and no command holds it, or else with its
 * context.
 */
final class Resource {
  private static final Cleaner CLEANER = Cleaner.create();

  final Context context;
  final long handle;
  private final String description;
  private final DriverObject object;

  /** The caller must hold the context. */
  Resource(Context context, DriverObject object, long handle, String description) {
    this.context = context;
    this.object = object;
    this.handle = handle;
    this.description = description;
    CLEANER.register(this, () -> context.closeUnreachable(object, description));
  }

  void own(ObjectCalls.Type type, long other) {
    object.own(type, other);
  }

  void beforeRelease(Runnable action) {
    object.beforeRelease(action);
  }

  void hold() {
    try {
      if (!object.lifetime.tryHold()) {
        throw refusal();
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  void drop() {
    object.lifetime.drop();
  }

  void requireOpen() {
    try {
      if (object.lifetime.isClosed()) {
        throw refusal();
      }
    } finally {
      Reference.reachabilityFence(this);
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
    try {
      object.lifetime.close();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public String toString() {
    return description;
  }

  private IllegalStateException refusal() {
    return new IllegalStateException(
        this + " is closed, or its device is: close it only after the last enqueue that uses it");
  }
}
