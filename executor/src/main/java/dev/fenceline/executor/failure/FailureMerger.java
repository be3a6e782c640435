package dev.fenceline.executor.failure;

import org.jspecify.annotations.Nullable;

/**
 * Merges the failures of one stopped epoch into the earliest that nobody has collected. A timed
 * device can fail hundreds after the queue has stopped, and those are one piece of news with a
 * count. A failure that is not merged stays among the unreported ones, so a race loses nothing.
 */
public final class FailureMerger {
  /** Written by any thread that has filed a failure. */
  private volatile @Nullable Failure earliest;

  /** Call this once the failure has been filed. */
  public void add(Failure failure) {
    Failure other = earliest;
    if (other == null || other.position() > failure.position()) {
      earliest = failure;
      if (other != null) {
        failure.fault().tryAbsorb(other.fault());
      }
    } else if (!other.fault().tryAbsorb(failure.fault())) {
      earliest = failure;
    }
  }
}
