package dev.fenceline.proofs.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.proofs.Status;

/**
 * A real event, and the slots that it covers.
 *
 * @param epoch null for an event that ignores failures
 */
record ModelEvent(Event real, ModelQueue queue, int end, ModelEpoch epoch) {
  ModelEvent(Event real, ModelQueue queue) {
    this(real, queue, queue.slots.size(), queue.epoch);
  }

  ModelEvent settled() {
    return new ModelEvent(real.settled(), queue, end, null);
  }

  boolean isOver() {
    return queue.over >= end;
  }

  /** Null if it succeeded. For an event that is over. */
  ModelFailure failure() {
    return epoch != null && epoch.failedAt < end ? epoch.failure : null;
  }

  /** An event may lag behind the model, but not lead it or differ from it. */
  void checkIfComplete() {
    Status status = Status.of(real);
    if (status == Status.PENDING) {
      return;
    }
    assertThat(isOver()).as("G2: %s completes while its work can still run", real).isTrue();
    assertThat(status)
        .as("G7: %s", real)
        .isEqualTo(failure() == null ? Status.SUCCEEDED : Status.FAILED);
    queue.surelySettled = Math.max(queue.surelySettled, end);
    if (status == Status.FAILED) {
      failure().check(ExecutorInternals.failureOf(real));
      epoch.refusing = true;
    }
  }
}
