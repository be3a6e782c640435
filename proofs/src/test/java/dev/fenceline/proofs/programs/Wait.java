package dev.fenceline.proofs.programs;

final class Wait extends Slot {
  final ModelEvent source;

  Wait(ModelQueue queue, ModelEvent source) {
    super(queue);
    this.source = source;
  }

  boolean hasFailedSource() {
    return source.isOver() && source.failure() != null;
  }

  @Override
  boolean conclude() {
    if (dropped) {
      // Either is reported if the source had failed too, depending on which was noticed first.
      epoch.failAt(index, hasFailedSource() ? ModelFailure.EITHER : ModelFailure.CANCEL);
    } else if (hasFailedSource()) {
      epoch.failAt(index, source.failure());
    }
    return dropped || source.isOver();
  }
}
