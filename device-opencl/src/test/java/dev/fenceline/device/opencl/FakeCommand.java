package dev.fenceline.device.opencl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A command of the {@link FakeDriver}, or a user event. Guarded by that driver. */
final class FakeCommand {
  static final int QUEUED = 3;

  final long event;
  final long queue;
  final List<FakeCommand> waits;

  /** The driver does not retain these, so its caller must. */
  final long[] objects;

  final Runnable effect;
  final List<Runnable> callbacks = new ArrayList<>();

  /** For each queue, the last event that the specification orders before this one's end. */
  final Map<Long, Long> ordered = new HashMap<>();

  int status = QUEUED;
  boolean isFlushed;
  long endNanos;

  FakeCommand(long event, long queue, List<FakeCommand> waits, long[] objects, Runnable effect) {
    this.event = event;
    this.queue = queue;
    this.waits = waits;
    this.objects = objects;
    this.effect = effect;
  }

  boolean isReady() {
    return isFlushed && waits.stream().allMatch(wait -> wait.status <= QueueCalls.COMPLETE);
  }

  void orderAfter(FakeCommand earlier) {
    earlier.ordered.forEach((other, last) -> ordered.merge(other, last, Math::max));
  }

  boolean isOrderedAfter(FakeCommand earlier) {
    return ordered.getOrDefault(earlier.queue, 0L) >= earlier.event;
  }
}
