package dev.fenceline.executor.programs;

/** A stretch of a {@link ModelQueue} from one reset to the next. */
final class ModelEpoch {
  /** How many resets came before it. */
  final int number;

  /** The first failure among the slots that are over, and where it is. */
  ModelFailure failure;

  int failedAt = Integer.MAX_VALUE;

  /** The earliest command that the device has reported as failed, over or not. */
  int firstReported = Integer.MAX_VALUE;

  /** Whether the real queue must know by now that it has failed. */
  boolean refusing;

  ModelEpoch(int number) {
    this.number = number;
  }

  void failAt(int index, ModelFailure cause) {
    if (failure == null) {
      failure = cause;
      failedAt = index;
    }
  }
}
