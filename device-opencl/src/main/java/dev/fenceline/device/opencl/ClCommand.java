package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Labelled;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A command for an {@link OpenClDevice}, from a {@link ClBuffer}, a {@link ClKernel} or {@link
 * #call}. It is immutable, and may be enqueued any number of times, on any of its device's queues.
 *
 * <p>From each enqueue until it has run or been skipped, it keeps what it uses alive, closed or
 * not. An enqueue throws {@link IllegalStateException} if one of those is closed already, and
 * {@link IllegalArgumentException} if it is another device's.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class ClCommand implements Labelled {
  /** Gives a command to the driver, and its events to the {@link IssuedCommand}. */
  interface Action {
    void run(IssuedCommand issued);
  }

  /** A marker that does nothing, at which the driver takes a timestamp. */
  static final ClCommand MARK = new ClCommand("marker", IssuedCommand::mark);

  final Action action;
  private final String label;
  private final Resource[] resources;

  ClCommand(String label, Action action, Resource... resources) {
    this.label = label;
    this.resources = resources;
    this.action = action;
    for (Resource resource : resources) {
      resource.requireOpen();
      resource.requireOf(resources[0].context);
    }
  }

  /**
   * A command that makes OpenCL calls of the user's own, and ends when all that they enqueue has.
   * The call runs on its hardware queue's worker. While it blocks in the driver, that hardware
   * queue takes no other work. If it throws, the command fails.
   *
   * @param label its name in errors and traces
   * @param call enqueues the work on the raw queue
   * @param buffers those to keep alive for it
   * @return the command
   */
  public static ClCommand call(String label, Consumer<? super RawQueue> call, ClBuffer... buffers) {
    requireNonNull(call, "call is null");
    return new ClCommand(
        requireNonNull(label, "label is null"),
        issued -> RawQueue.run(call, issued),
        Stream.of(buffers)
            .map(buffer -> requireNonNull(buffer, "a buffer is null").resource)
            .toArray(Resource[]::new));
  }

  /** A kernel's name, the kind of transfer, or a call's own label. */
  @Override
  public String label() {
    return label;
  }

  @Override
  public String toString() {
    return label;
  }

  /** Wait-free, and allocates nothing. */
  void hold(Context context) {
    int held = 0;
    try {
      for (; held < resources.length; held++) {
        resources[held].requireOf(context);
        resources[held].hold();
      }
    } catch (RuntimeException refusal) {
      dropFirst(held);
      throw refusal;
    }
  }

  void drop() {
    dropFirst(resources.length);
  }

  private void dropFirst(int count) {
    for (int i = 0; i < count; i++) {
      resources[i].drop();
    }
  }
}
