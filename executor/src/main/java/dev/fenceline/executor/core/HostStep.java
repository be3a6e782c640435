package dev.fenceline.executor.core;

import dev.fenceline.executor.failure.Failure;

/**
 * A slot that the host carries out, once all before it have settled. The slots after it are held
 * until then, so it is in order on any device.
 */
interface HostStep extends Directive {
  /**
   * The token's holder only. Begins the step if it is due, and returns whether it is over or
   * skipped.
   */
  boolean tryPass(Epoch epoch, long position, boolean isDue);

  /** The token's holder only, and perhaps more than once: the step will never be begun. */
  void onSkipped(Failure failure);
}
