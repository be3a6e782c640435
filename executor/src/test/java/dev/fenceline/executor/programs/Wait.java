package dev.fenceline.executor.programs;

final class Wait extends Slot {
  final Source source;

  Wait(ModelQueue queue, Source source) {
    super(queue);
    this.source = source;
  }

  boolean hasFailedSource() {
    return source.isOver() && source.failure() != null;
  }

  /** G11: whether an event of this epoch, recorded behind the wait, has to cover its source. */
  boolean mustBeCoveredIn(ModelEpoch later) {
    return later == epoch || (dropped && later.number <= droppedIn.number);
  }

  /** If no cancel came, that depends on whether the dispatcher passed the wait before the reset. */
  boolean mayBeCoveredIn(ModelEpoch later) {
    return !dropped || mustBeCoveredIn(later);
  }

  @Override
  boolean conclude() {
    if (dropped) {
      // Either is reported if the source had failed too, depending on which was noticed first.
      epoch.failAt(index, hasFailedSource() ? ModelFailure.EITHER : ModelFailure.CANCEL);
    } else if (hasFailedSource()) {
      epoch.failAt(index, source.failure());
    }
    return dropped || source.isOver() || (epoch.failure != null && !source.coversWork());
  }
}
