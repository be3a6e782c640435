package dev.fenceline.executor.dispatch;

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
  /**
   * Rounds for what an error handler or a listener enqueues. They are limited, since a producer
   * whose outputs are all dropped never runs out of room.
   */
  private static final int SPARE_ROUNDS = 4;

  private final Lane<?> lane;
  private final Token token;
  private final Parker parker;

  private boolean finished;

  Lockstep(Lane<?> lane, Token token, Parker parker) {
    this.lane = lane;
    this.token = token;
    this.parker = parker;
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

  private boolean dispatchAll() {
    while (lane.posting.isUnderWay()) {
      parker.park(token, Lane.TOKEN_PAUSE_NANOS);
    }
    for (int round = 0; !lane.device.isDetached(); round++) {
      lane.dispatcher.dispatch();
      while (token.renew()) { // Whatever a dispatch or a tidy releases marks the token.
        lane.dispatcher.tidy();
      }
      if (!lane.dispatcher.wantsAnotherRound(round < SPARE_ROUNDS)) {
        return true;
      }
    }
    return false;
  }
}
