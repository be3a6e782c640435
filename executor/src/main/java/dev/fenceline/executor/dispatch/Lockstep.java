package dev.fenceline.executor.dispatch;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.executor.thread.Role;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Token;
import java.util.function.BooleanSupplier;

/**
 * Takes turns between a device's moves and the dispatcher, so that stepped time is exact: each move
 * finds on the device all that was enqueued before it, and all that the move before has released.
 * For the token's holder, which keeps the token throughout.
 */
final class Lockstep {
  private final Lane<?> lane;
  private final Token token;
  private final Parker parker;

  private boolean finished;

  Lockstep(Lane<?> lane, Token token, Parker parker) {
    this.parker = parker;
    this.lane = lane;
    this.token = token;
  }

  /** Returns false if it ended early, since the device may no longer be called. */
  boolean run(BooleanSupplier move) {
    try {
      Role.runAsService(() -> alternate(move)); // A listener that blocked would hold the token.
    } catch (Throwable thrown) {
      lane.device.lose(thrown);
    }
    return finished;
  }

  private void alternate(BooleanSupplier move) {
    while (dispatchAll() && !finished) {
      finished = !move.getAsBoolean();
    }
  }

  /** Whatever a dispatch itself releases posts an alert, and so marks the token. */
  private boolean dispatchAll() {
    while (!lane.device.isDetached()) {
      if (lane.dispatcher.dispatch() != HardwareQueue.NEVER || token.renew()) {
        continue;
      }
      if (lane.dispatcher.arrivals.isEmpty()) {
        return true;
      }
      // A producer that is half way through announcing its queue hides those announced since.
      parker.park(token, Lane.TOKEN_PAUSE_NANOS);
    }
    return false;
  }
}
