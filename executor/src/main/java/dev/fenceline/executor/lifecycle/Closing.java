package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.FastForward;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.Leaf;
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
  private final Monitors monitors;
  private final Termination<C> termination;
  private final QuiescenceDetector quiescence;
  private final FastForward<C> time;
  private final Drain.GracePeriod grace;

  Closing(
      Registry<C> registry,
      Monitors monitors,
      Termination<C> termination,
      FastForward<C> time,
      Drain.GracePeriod grace) {
    this.grace = grace;
    this.time = time;
    this.termination = termination;
    this.registry = registry;
    this.monitors = monitors;
    this.quiescence = new QuiescenceDetector(registry::listMonitored);
  }

  /** Call this before anything is closed, so that a refusal changes nothing. */
  static void requireMayWaitFor(
      List<? extends QueueControl<?>> queues, String call, String remedy) {
    BlockingRules.requireAllowed(call, remedy);
    for (QueueControl<?> queue : queues) {
      BlockingRules.requireAhead(queue.state.tailPoint(), call, remedy);
    }
  }

  /** The same for attached work. */
  static void requireMayWaitForAttached(
      List<? extends AttachedWork<?>> attached, String call, String remedy) {
    BlockingRules.requireAllowed(call, remedy);
    for (AttachedWork<?> work : attached) {
      work.record().forEach(end -> BlockingRules.requireAhead(end, call, remedy));
    }
  }

  boolean drain(List<QueueControl<C>> queues, List<AttachedWork<C>> attached, Deadline deadline) {
    return await(closeAll(queues, attached), deadline);
  }

  /** Waits for some work without closing anything. Returns false at the deadline. */
  boolean await(Map<Monitored, Leaf> ends, Deadline deadline) {
    return await(ends, time, deadline);
  }

  private Map<Monitored, Leaf> closeAll(
      List<QueueControl<C>> queues, List<AttachedWork<C>> attached) {
    for (QueueControl<C> queue : queues) {
      queue.closeAsync();
    }
    for (AttachedWork<C> work : attached) {
      work.closeAsync();
    }
    Map<Monitored, Leaf> ends = new LinkedHashMap<>();
    for (QueueControl<C> queue : queues) {
      ends.put(queue, queue.state.endPoint());
    }
    for (AttachedWork<C> work : attached) {
      work.record().forEach(end -> ends.put(end.owner(), end));
    }
    return ends;
  }

  /** Stepped time stands while the hook works, so that it acts in the cycle of its failure. */
  private boolean drainBesideRescues(List<QueueControl<C>> queues, Deadline deadline) {
    return await(
        closeAll(queues, registry.attachments.list()),
        time.standingWhile(monitors::isRescueAtWork),
        deadline);
  }

  private boolean await(Map<Monitored, Leaf> ends, FastForward<C> steps, Deadline deadline) {
    return new Drain(ends, quiescence, steps, grace).await(deadline);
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
      // No queue can be opened any more, so one pass is enough.
      return drain(ofUsers, registry.attachments.list(), deadline);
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
    return registry.hasAttachedPending();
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
