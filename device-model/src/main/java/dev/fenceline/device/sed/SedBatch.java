package dev.fenceline.device.sed;

import dev.fenceline.device.Batch;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A batch on the device. It completes once it is consumed and each output taken has its outcome.
 */
final class SedBatch implements Submitter {
  private final Batch<Output> batch;
  private final BooleanSupplier isAbandoned;
  private final LongSupplier clock;
  private int taken;
  private int settled;
  private boolean consumed;

  /**
   * Once the device is abandoned, the executor has failed the batch, and must not be called for it
   * again.
   */
  SedBatch(Batch<Output> batch, BooleanSupplier isAbandoned, LongSupplier clock) {
    this.clock = clock;
    this.batch = batch;
    this.isAbandoned = isAbandoned;
  }

  /**
   * Returns the next output, whose index is then {@link #lastIndex}. Do not call this again once it
   * has returned null.
   */
  @Nullable Output take() {
    if (isAbandoned.getAsBoolean()) {
      return null;
    }
    Output output = batch.next();
    if (output != null) {
      taken++;
    } else {
      consumed = true;
      batch.consumed();
      completeIfSettled();
    }
    return output;
  }

  int lastIndex() {
    return taken - 1;
  }

  @Override
  public void onFired(int index) {
    if (!isAbandoned.getAsBoolean() && batch.isTraced()) {
      long now = clock.getAsLong();
      batch.ran(index, now, now);
    }
  }

  @Override
  public void settle(int index, @Nullable Throwable fault) {
    if (isAbandoned.getAsBoolean()) {
      return;
    }
    if (fault != null) {
      batch.failed(index, fault);
    }
    settled++;
    completeIfSettled();
  }

  private void completeIfSettled() {
    if (consumed && settled == taken) {
      batch.completed();
    }
  }
}
