package dev.fenceline.executor.runtime;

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
import java.util.function.BooleanSupplier;

/** The waiting that a close does, for one queue or for a whole executor. */
final class Closing<C> {
  private final Registry<C> registry;
  private final Overseers<C> overseers;
  private final Lull lull;

  Closing(Registry<C> registry, Overseers<C> overseers) {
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
    return new Drain<>(queues, lull).await(deadline);
  }

  /**
   * Drains the executor, and returns false at the deadline. The last command may fail, so the
   * rescue goes on working meanwhile, and a queue that it opens is closed only after that attempt.
   */
  boolean drainAll(Deadline deadline, BooleanSupplier aborted) {
    overseers.closeLeases();
    List<QueueControl<C>> ofUsers =
        registry.close().stream().filter(queue -> !queue.state.settings.is(Mode.RESCUE)).toList();
    boolean inTime = drain(ofUsers, deadline);
    while (inTime && !aborted.getAsBoolean()) {
      LinePoint rescues = overseers.rescues();
      boolean wasIdle = rescues == null || rescues.isComplete();
      List<QueueControl<C>> rest = registry.list();
      inTime = awaitRescues(deadline) && drain(rest, deadline);
      if (wasIdle && Objects.equals(rescues, overseers.rescues())) {
        break;
      }
    }
    registry.seal();
    return inTime;
  }

  private boolean awaitRescues(Deadline deadline) {
    LinePoint rescues = overseers.rescues();
    if (rescues == null) {
      return true;
    }
    Uninterruptibly.await(() -> Blocking.await(rescues, deadline));
    return rescues.isComplete();
  }
}
