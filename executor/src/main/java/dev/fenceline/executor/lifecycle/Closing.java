package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.FastForward;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.monitor.Drain;
import dev.fenceline.executor.monitor.QuiescenceDetector;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The waiting that a close does, for one queue or for a whole executor. */
final class Closing<C> {
  private static final long LOOK_NANOS = 1_000_000;

  private final Registry<C> registry;
  private final Monitors<C> monitors;
  private final Termination<C> termination;
  private final QuiescenceDetector quiescence;
  private final FastForward<C> time;
  private final Drain.GracePeriod grace;

  Closing(
      Registry<C> registry,
      Monitors<C> monitors,
      Termination<C> termination,
      FastForward<C> time,
      Drain.GracePeriod grace) {
    this.grace = grace;
    this.time = time;
    this.termination = termination;
    this.registry = registry;
    this.monitors = monitors;
    this.quiescence = new QuiescenceDetector(registry::list);
  }

  /** Call this before anything is closed, so that a refusal changes nothing. */
  static void requireMayWaitFor(
      List<? extends QueueControl<?>> queues, String call, String remedy) {
    BlockingRules.requireAllowed(call, remedy);
    for (QueueControl<?> queue : queues) {
      BlockingRules.requireAhead(queue.state.tailPoint(), call, remedy);
    }
  }

  boolean drain(List<QueueControl<C>> queues, Deadline deadline) {
    return new Drain<>(closeAll(queues), quiescence, time, grace).await(deadline);
  }

  /**
   * For a draining executor: waits until all its work has ended without adding any. Each pass notes
   * the tails, waits for that work and for its continuations, and then looks whether a tail has
   * moved. Only such work can add, so after a pass in which nothing moved there is none left.
   * Returns false at the deadline.
   */
  boolean awaitQuiet(FutureCompleter futures, Deadline deadline) {
    while (true) {
      long opened = registry.opened();
      Map<QueueControl<C>, QueuePoint> tails = new LinkedHashMap<>();
      registry.list().forEach(queue -> tails.put(queue, queue.state.tailPoint()));
      if (!new Drain<>(tails, quiescence, time, grace).await(deadline)
          || !futures.awaitContinuations(deadline)) {
        return false;
      }
      // Room is looked at first, since a wait for it ends only after its continuations have added.
      if (!futures.isRoomAwaitedFromInside()
          && registry.opened() == opened
          && tails.values().stream().allMatch(tail -> tail.queue.acceptedTail() == tail.position)) {
        return true;
      }
      if (deadline.hasPassed()) {
        return false;
      }
    }
  }

  private Map<QueueControl<C>, QueuePoint> closeAll(List<QueueControl<C>> queues) {
    for (QueueControl<C> queue : queues) {
      queue.closeAsync();
    }
    Map<QueueControl<C>, QueuePoint> ends = new LinkedHashMap<>();
    for (QueueControl<C> queue : queues) {
      ends.put(queue, queue.state.endPoint());
    }
    return ends;
  }

  /** Stepped time stands while the hook works, so that it acts in the cycle of its failure. */
  private boolean drainBesideRescues(List<QueueControl<C>> queues, Deadline deadline) {
    return new Drain<>(
            closeAll(queues), quiescence, time.standingWhile(monitors::isRescueAtWork), grace)
        .await(deadline);
  }

  /** Leaves nothing that the threads need stay for. Returns false if the time ran out. */
  boolean drainOrAbort(Deadline deadline) {
    boolean inTime = drainAll(deadline);
    registry.seal();
    if (!inTime) {
      termination.abort("close(timeout) ran out of time");
    } else if (hasWorkOnDevice()) {
      termination.abort("the executor was closed around a command that had been given up");
    }
    return inTime;
  }

  /**
   * Drains the executor, and returns false at the deadline. The last command may fail, so the
   * rescue goes on working meanwhile, and a queue that it opens is closed only after that attempt.
   */
  private boolean drainAll(Deadline deadline) {
    monitors.closeLeases();
    List<QueueControl<C>> ofUsers = registry.close();
    if (monitors.rescuer == null) {
      return drain(ofUsers, deadline); // No queue can be opened any more, so one pass is enough.
    }
    ofUsers.removeIf(queue -> queue.state.settings.is(Mode.RESCUE));
    boolean inTime = drainBesideRescues(ofUsers, deadline);
    while (inTime && !termination.isAbort()) {
      LinePoint rescues = monitors.rescues();
      boolean wasIdle = rescues == null || rescues.isComplete();
      List<QueueControl<C>> rest = registry.list();
      inTime = awaitRescues(deadline) && drainBesideRescues(rest, deadline);
      if (wasIdle && Objects.equals(rescues, monitors.rescues())) {
        break;
      }
    }
    return inTime;
  }

  private boolean hasWorkOnDevice() {
    for (QueueControl<C> queue : registry.list()) {
      if (queue.state.hasWorkOnDevice()) {
        return true;
      }
    }
    return false;
  }

  private boolean awaitRescues(Deadline deadline) {
    LinePoint rescues = monitors.rescues();
    if (rescues == null) {
      return true;
    }
    Uninterruptibly.await(
        () -> {
          while (!Awaiter.await(rescues, time.isNeeded() ? deadline.atMost(LOOK_NANOS) : deadline)
              && !deadline.hasPassed()) {
            time.runWhile(() -> monitors.isRescueWaiting() && !deadline.hasPassed());
          }
        });
    return rescues.isComplete();
  }
}
