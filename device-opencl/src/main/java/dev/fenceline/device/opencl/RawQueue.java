package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ClCommand#call} is given. It is valid during that call, on that thread.
 *
 * <p>No method blocks.
 */
public final class RawQueue {
  private final IssuedCommand issued;

  /**
   * Cleared by the calling thread. Others only compare it with themselves, and need no ordering.
   */
  private @Nullable Thread caller = Thread.currentThread();

  private RawQueue(IssuedCommand issued) {
    this.issued = issued;
  }

  /** The last marker also covers what a call had enqueued when it threw. */
  static void run(Consumer<? super RawQueue> call, IssuedCommand issued) {
    RawQueue raw = new RawQueue(issued);
    issued.begin();
    try {
      call.accept(raw);
    } finally {
      raw.caller = null;
      issued.mark();
    }
  }

  /**
   * {@return the {@code cl_command_queue}} The device flushes it.
   *
   * @throws IllegalStateException outside that call
   */
  public long handle() {
    return current().queue.handle;
  }

  /**
   * {@return its number} Calls for one number never overlap, so a {@code cl_kernel} for each makes
   * {@code clSetKernelArg} safe.
   *
   * @throws IllegalStateException outside that call
   */
  public int hardwareQueue() {
    return current().queue.index;
  }

  /**
   * Hands over the event of something that this call has enqueued. The device checks its status,
   * times it for a trace, and releases it. A failure of work that is not watched can go unnoticed.
   *
   * @param event a {@code cl_event}
   * @throws IllegalStateException outside that call
   */
  public void watch(long event) {
    current().watch(Contexts.requireHandle("the event", event));
  }

  /**
   * Keeps an object reachable until the command has ended, such as a direct buffer that the driver
   * uses.
   *
   * @param object what to keep
   * @throws IllegalStateException outside that call
   */
  public void keepAlive(Object object) {
    current().keep(requireNonNull(object, "object is null"));
  }

  private IssuedCommand current() {
    if (caller != Thread.currentThread()) {
      throw new IllegalStateException(
          "a RawQueue is used outside its call: enqueue another ClCommand.call");
    }
    return issued;
  }
}
