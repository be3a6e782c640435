package dev.fenceline.executor.core;

/**
 * Divides a hardware queue between the two priorities. While a high queue has a backlog, the normal
 * ones together get one batch for every eight of the high ones. Windows and slices make batches
 * about equal in time. For the token's holder only.
 */
final class PriorityQuota {
  static final int HIGH_BATCHES_PER_NORMAL = 8;

  /**
   * True if the device runs batches in order. Only then can a normal batch delay a high-priority
   * one.
   */
  private final boolean inOrder;

  private int backlogs;
  private int highBatches;

  /** Whether high queues are letting the normal ones go first, which is for one batch only. */
  boolean highIsYielding;

  PriorityQuota(boolean inOrder) {
    this.inOrder = inOrder;
  }

  boolean isNormalDue() {
    return highBatches == HIGH_BATCHES_PER_NORMAL;
  }

  void makeNormalDue() {
    highBatches = HIGH_BATCHES_PER_NORMAL;
  }

  boolean admits(ScheduledQueue<?> scheduled) {
    boolean contended = highIsYielding || (inOrder && backlogs > 0);
    return !contended || scheduled.high || isNormalDue();
  }

  void onBatch(boolean isHigh) {
    highBatches = isHigh ? Math.min(highBatches + 1, HIGH_BATCHES_PER_NORMAL) : 0;
  }

  void afterTurn(ScheduledQueue<?> scheduled, StopReason before, StopReason now) {
    if (scheduled.high && before.leavesBacklog() != now.leavesBacklog()) {
      backlogs += now.leavesBacklog() ? 1 : -1;
    }
  }
}
