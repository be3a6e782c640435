package dev.fenceline.executor.runtime;

import dev.fenceline.executor.dispatch.FastForward;
import dev.fenceline.executor.point.LinePoint;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.QueueSettings.Mode;
import dev.fenceline.executor.thread.Blocking;
import dev.fenceline.executor.watch.Drain;
import dev.fenceline.executor.watch.Lull;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Uninterruptibly;
import java.util.List;
import java.util.Objects;

/** The waiting that a close does, for one queue or for a whole executor. */
final class Closing<C> {
  private static final long LOOK_NANOS = 1_000_000;

  private final Registry<C> registry;
  private final Overseers<C> overseers;
  private final Doom<C> doom;
  private final Lull lull;
  private final FastForward<C> time;
  private final Drain.GracePeriod grace;

  Closing(
      Registry<C> registry,
      Overseers<C> overseers,
      Doom<C> doom,
      FastForward<C> time,
      Drain.GracePeriod grace) {
    this.grace = grace;
    this.time = time;
    this.doom = doom;
    this.registry = registry;
    this.overseers = overseers;
    this.lull = new Lull(registry::list);
  }

  /** Call this before anything is closed, so that a refusal changes nothing. */
  static void requireMayWaitFor(List<? extends QueueControl<?>> queues, String remedy) {
    Blocking.requireAllowed("close()", remedy);
    queues.forEach(queue -> Blocking.requireAhead(queue.state.tailPoint(), "close()", remedy));
  }

  boolean drain(List<QueueControl<C>> queues, Deadline deadline) {
    return new Drain<>(queues, lull, time, grace).await(deadline);
  }

  /** Stepped time stands while the hook works, so that it acts in the cycle of its failure. */
  private boolean drainBesideRescues(List<QueueControl<C>> queues, Deadline deadline) {
    return new Drain<>(queues, lull, time.standingWhile(overseers::isRescueAtWork), grace)
        .await(deadline);
  }

  /** Leaves nothing that the threads need stay for. Returns false if the time ran out. */
  boolean drainOrAbort(Deadline deadline) {
    boolean inTime = drainAll(deadline);
    registry.seal();
    if (!inTime) {
      doom.abort("close(timeout) ran out of time");
    } else if (registry.list().stream().anyMatch(queue -> queue.state.hasWorkOnDevice())) {
      doom.abort("the executor was closed around a command that had been given up");
    }
    return inTime;
  }

  /**
   * Drains the executor, and returns false at the deadline. The last command may fail, so the
   * rescue goes on working meanwhile, and a queue that it opens is closed only after that attempt.
   */
  private boolean drainAll(Deadline deadline) {
    overseers.closeLeases();
    List<QueueControl<C>> ofUsers =
        registry.close().stream().filter(queue -> !queue.state.settings.is(Mode.RESCUE)).toList();
    boolean inTime = drainBesideRescues(ofUsers, deadline);
    while (inTime && !doom.isAbort()) {
      LinePoint rescues = overseers.rescues();
      boolean wasIdle = rescues == null || rescues.isComplete();
      List<QueueControl<C>> rest = registry.list();
      inTime = awaitRescues(deadline) && drainBesideRescues(rest, deadline);
      if (wasIdle && Objects.equals(rescues, overseers.rescues())) {
        break;
      }
    }
    return inTime;
  }

  private boolean awaitRescues(Deadline deadline) {
    LinePoint rescues = overseers.rescues();
    if (rescues == null) {
      return true;
    }
    Uninterruptibly.await(
        () -> {
          while (!Blocking.await(rescues, time.isNeeded() ? deadline.atMost(LOOK_NANOS) : deadline)
              && !deadline.hasPassed()) {
            time.runWhile(() -> overseers.isRescueWaiting() && !deadline.hasPassed());
          }
        });
    return rescues.isComplete();
  }
}
