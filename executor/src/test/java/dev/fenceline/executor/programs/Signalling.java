package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.Status;

/** A queue's signal of a timeline that no other signals. */
final class Signalling extends Slot {
  final Timeline timeline = Timeline.create(toString());
  private Status outcome = Status.PENDING;

  Signalling(ModelQueue queue) {
    super(queue);
  }

  @Override
  boolean conclude() {
    if (dropped) {
      epoch.failAt(index, ModelFailure.CANCEL);
    }
    outcome = epoch.failure == null ? Status.SUCCEEDED : Status.FAILED;
    return true;
  }

  /** A timeline may fail before its signal's turn, but be reached only then. */
  void check(boolean atRest) {
    Status real = Status.of(timeline.at(1));
    if (real == Status.SUCCEEDED
        || (outcome != Status.PENDING && (atRest || real == Status.FAILED))) {
      assertThat(real).as("G7: the signal %s", this).isEqualTo(outcome);
    }
  }
}
