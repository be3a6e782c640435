package dev.fenceline.device.opencl;

import dev.fenceline.queues.Lifetime;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * What the driver has for one {@link Resource}. It is released once its lifetime has ended, or else
 * with its context. It never refers to the resource, which can therefore become unreachable.
 */
final class DriverObject {
  final Lifetime lifetime;
  private final Context context;

  /** Oldest first. Threads that hold a program add its kernels. */
  private final Deque<Runnable> releases = new ConcurrentLinkedDeque<>();

  DriverObject(Context context) {
    this.context = context;
    this.lifetime = new Lifetime(() -> context.remove(this));
  }

  void own(ObjectCalls.Type type, long handle) {
    releases.add(() -> context.release(type, handle));
  }

  /** The action runs before the release of all that it owns so far. */
  void beforeRelease(Runnable action) {
    releases.add(action);
  }

  /** Only the context calls this, and only once. */
  void release() {
    releases.descendingIterator().forEachRemaining(Runnable::run);
  }
}
