package dev.fenceline.executor.rig;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;

/** Where an event stands. */
public enum Status {
  PENDING,
  SUCCEEDED,
  FAILED;

  /** Unlike {@code synchronize}, this neither collects a failure nor counts as seeing it. */
  public static Status of(Event event) {
    if (!event.isComplete()) {
      return PENDING;
    }
    return ExecutorInternals.failureOf(event) == null ? SUCCEEDED : FAILED;
  }
}
