package dev.fenceline.device.sed;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One software queue's batches that are not yet in the lanes. It submits their outputs in order.
 */
final class Backlog {
  private final Gateware gateware;
  private final ArrayDeque<SedBatch> sedBatches = new ArrayDeque<>(2);

  /** The output that has been taken from the first batch, and that a full lane holds back. */
  private @Nullable Output held;

  Backlog(Gateware gateware) {
    this.gateware = gateware;
  }

  void add(SedBatch sedBatch) {
    sedBatches.add(sedBatch);
  }

  /** Returns true if it has emptied, and false if a lane is full. */
  boolean submit() {
    for (Output output = next(); output != null; output = next()) {
      if (!trySubmit(output, sedBatches.element())) {
        held = output;
        return false;
      }
    }
    return true;
  }

  void flush() {
    for (Output output = next(); output != null; output = next()) {
      SedBatch sedBatch = sedBatches.element();
      gateware.reporter.dropped(
          SedFault.of(SedFault.Kind.FLUSHED, output, null), sedBatch, sedBatch.lastIndex());
    }
  }

  private @Nullable Output next() {
    Output output = held;
    held = null;
    while (output == null && !sedBatches.isEmpty()) {
      output = sedBatches.element().take();
      if (output == null) {
        sedBatches.remove();
      }
    }
    return output;
  }

  /** An unknown channel or a faulty arbiter fails that output, and no other queue. */
  private boolean trySubmit(Output output, SedBatch sedBatch) {
    try {
      return gateware.trySubmit(output, sedBatch, sedBatch.lastIndex());
    } catch (RuntimeException refusal) {
      sedBatch.settle(sedBatch.lastIndex(), refusal);
      return true;
    }
  }
}
