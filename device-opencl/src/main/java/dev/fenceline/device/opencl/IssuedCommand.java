package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One command on its way through the driver, and its events. While this is reachable, so is the
 * command's host memory. It passes from the worker to the poller with its {@link IssuedBatch}.
 */
final class IssuedCommand {
  static final long NO_EVENT = 0;

  final CommandQueue queue;
  final ClCommand command;

  /** Among the commands taken from its batch. */
  final int index;

  // Only a user's call has these.
  private List<Long> watched = List.of();
  private List<Object> kept = List.of();

  // Only the transfer of an array has these.
  private List<Runnable> onSuccess = List.of();
  private List<Runnable> onRelease = List.of();

  private boolean begun;

  /** Ends after all the others, unless one fails. */
  private long event = NO_EVENT;

  IssuedCommand(CommandQueue queue, ClCommand command, int index) {
    this.queue = queue;
    this.command = command;
    this.index = index;
  }

  QueueCalls calls() {
    return queue.calls;
  }

  /** From here on the driver may have work of this command's. */
  void begin() {
    begun = true;
  }

  void endWith(long last) {
    begin();
    event = last;
  }

  void mark() {
    endWith(calls().mark(queue.handle));
  }

  void watch(long earlier) {
    watched = adding(watched, earlier);
  }

  void keep(Object object) {
    kept = adding(kept, object);
  }

  void whenSucceeded(Runnable action) {
    onSuccess = adding(onSuccess, action);
  }

  void whenReleased(Runnable action) {
    onRelease = adding(onRelease, action);
  }

  /** For the poller, before it completes the batch. */
  void onSucceeded() {
    onSuccess.forEach(Runnable::run);
  }

  boolean hasBegun() {
    return begun;
  }

  long event() {
    if (event == NO_EVENT) {
      throw new IllegalStateException(
          "the driver refused the marker behind %s on hardware queue %d, whose end can never be known"
              .formatted(this, queue.index));
    }
    return event;
  }

  /** The last is {@link #NO_EVENT} if the driver refused it. */
  Stream<Long> events() {
    return Stream.concat(watched.stream(), Stream.of(event));
  }

  /** The first failure among its events, or else the status of the one that is least far on. */
  int status() {
    int status = queue.statusOf(event()); // First: once it has ended, the others' are final.
    for (int i = 0; i < watched.size(); i++) {
      int earlier = queue.statusOf(watched.get(i));
      if (earlier < QueueCalls.COMPLETE) {
        return earlier;
      }
      status = status < QueueCalls.COMPLETE ? status : Math.max(status, earlier);
    }
    return status;
  }

  long startNanos() {
    return calls().startNanos(watched.isEmpty() ? event : watched.get(0));
  }

  long endNanos() {
    return calls().endNanos(event);
  }

  /** Releases its events, and ends the hold that its enqueue took. */
  void release() {
    watched.forEach(earlier -> queue.context.release(ObjectCalls.Type.EVENT, earlier));
    if (event != NO_EVENT) {
      queue.context.release(ObjectCalls.Type.EVENT, event);
    }
    onRelease.forEach(Runnable::run);
    command.drop();
  }

  @Override
  public String toString() {
    return "command " + Text.quote(command.label());
  }

  private static <T> List<T> adding(List<T> list, T item) {
    List<T> longer = list.isEmpty() ? new ArrayList<>() : list;
    longer.add(item);
    return longer;
  }
}
