package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.Status;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * A real event, and the slots that it covers.
 *
 * @param counted the failures that its queue has gone on from, and that its barrier has yet to
 *     throw
 * @param awaitsSettling whether it is a {@code settled()} event, which ignores failures
 */
record ModelEvent(
    Event real,
    ModelQueue queue,
    int end,
    ModelEpoch epoch,
    List<Command> counted,
    boolean awaitsSettling)
    implements Source {
  ModelEvent(Event real, ModelQueue queue) {
    this(real, queue, queue.slots.size(), queue.epoch, queue.counted, false);
  }

  ModelEvent settled() {
    return new ModelEvent(real.settled(), queue, end, epoch, counted, true);
  }

  @Override
  public boolean isOver() {
    return awaitsSettling
        ? hasSettled(Wait::mayBeCoveredIn, new HashSet<>())
            || (hasSettled(Wait::mustBeCoveredIn, new HashSet<>()) && real.isComplete())
        : queue.over >= end;
  }

  @Override
  public ModelFailure failure() {
    if (awaitsSettling) {
      return null;
    }
    if (epoch.failedAt < end) {
      return epoch.failure;
    }
    Command first = ModelQueue.firstOf(counted);
    return first != null && first.index < end ? new ModelFailure(first) : null;
  }

  @Override
  public boolean hasSettled(BiPredicate<Wait, ModelEpoch> counts, Set<Wait> visited) {
    return queue.over >= end
        && queue.slots.subList(0, end).stream()
            .allMatch(
                slot ->
                    !(slot instanceof Wait wait && counts.test(wait, epoch) && visited.add(wait))
                        || wait.source.hasSettled(counts, visited));
  }

  /** An event may lag behind the model, but not lead it or differ from it. */
  void checkIfComplete() {
    Status status = Status.of(real);
    if (status == Status.PENDING) {
      return;
    }
    assertThat(isOver()).as("G2, G11: %s completes while its work can still run", real).isTrue();
    assertThat(status)
        .as("G7: %s", real)
        .isEqualTo(failure() == null ? Status.SUCCEEDED : Status.FAILED);
    queue.surelySettled = Math.max(queue.surelySettled, end);
    if (status == Status.FAILED) {
      failure().check(ExecutorInternals.failureOf(real));
      epoch.refusing |= epoch.failedAt < end;
    }
  }
}
