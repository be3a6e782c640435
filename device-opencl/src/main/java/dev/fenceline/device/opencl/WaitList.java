package dev.fenceline.device.opencl;

import dev.fenceline.device.Signal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The other hardware queues' events that a queue's next command must name. For that queue's
 * dispatcher.
 *
 * <p>One is the signal of a device wait. The rest have completed already, and so delay nothing.
 * They are there because the host learns of a completion by asking for a status, which OpenCL does
 * not count as synchronization: only a wait list makes one queue's writes visible to another.
 */
final class WaitList {
  static final long[] NONE = {};

  private final CommandQueue own;
  private final List<CommandQueue> all;

  /** For each hardware queue, the last of its batches that a command here has named. */
  private final long[] named;

  /** For each hardware queue, what is held for the next command. */
  private final @Nullable Milestone[] held;

  private long[] events = NONE;

  WaitList(CommandQueue own, List<CommandQueue> all, int queueCount) {
    this.own = own;
    this.all = all;
    this.named = new long[queueCount];
    this.held = new Milestone[queueCount];
  }

  /**
   * Holds the events, until {@link #onNamed} or {@link #clear}. A signal that is no longer in
   * flight is among the completed, which is why it is looked for first.
   */
  void gather(@Nullable Signal awaited) {
    if (awaited != null) {
      add(
          awaited.hardwareQueue(),
          all.get(awaited.hardwareQueue()).holdInFlight(awaited.sequence()));
    }
    for (int i = 0; i < held.length; i++) {
      if (i != own.index && held[i] == null) {
        add(i, all.get(i).holdCompletedAfter(named[i]));
      }
    }
  }

  long[] events() {
    return events;
  }

  /** The driver has taken a command with these events, and all later ones run behind that. */
  void onNamed() {
    for (int i = 0; events.length > 0 && i < held.length; i++) {
      Milestone milestone = held[i];
      named[i] = milestone == null ? named[i] : Math.max(named[i], milestone.sequence);
    }
    clear();
  }

  void clear() {
    for (int i = 0; events.length > 0 && i < held.length; i++) {
      Milestone milestone = held[i];
      held[i] = null;
      if (milestone != null) {
        milestone.lifetime.drop();
      }
    }
    events = NONE;
  }

  private void add(int hardwareQueue, @Nullable Milestone milestone) {
    if (milestone != null) {
      held[hardwareQueue] = milestone;
      events = Arrays.copyOf(events, events.length + 1);
      events[events.length - 1] = milestone.event;
    }
  }
}
