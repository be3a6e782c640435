package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.Role;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Token;
import java.util.function.BooleanSupplier;

/**
 * Takes turns between a device's moves and the dispatcher, so that stepped time is exact: each move
 * finds on the device all that was enqueued before it, and all that the move before has released.
 * For the token's holder, which keeps the token throughout.
 */
final class SteppedFeeder {
  /**
   * Rounds between two moves, for what an error handler or a listener enqueues. They are limited,
   * since a producer whose outputs are all dropped never runs out of room.
   */
  private static final int SPARE_ROUNDS = 64;

  private final DriverFeeder<?> feeder;
  private final Token token;
  private final Parker parker;

  private boolean finished;

  SteppedFeeder(DriverFeeder<?> feeder, Parker parker) {
    this.feeder = feeder;
    this.token = feeder.token;
    this.parker = parker;
  }

  /** Returns whether the move itself said to end, as it has not if the device was detached. */
  boolean run(BooleanSupplier wanted, BooleanSupplier move) {
    try {
      // A listener that blocked would hold the token.
      Role.runAsService(() -> alternate(wanted, move));
    } catch (Throwable thrown) {
      feeder.device.lose(thrown);
    }
    return finished;
  }

  private void alternate(BooleanSupplier wanted, BooleanSupplier move) {
    while (settle(() -> !finished && wanted.getAsBoolean())) {
      finished = !move.getAsBoolean();
    }
  }

  /**
   * Dispatches until all is quiet, and returns whether a move is wanted. That is asked before the
   * last look for news, so whatever a thread did to make it true has reached the device.
   */
  private boolean settle(BooleanSupplier wanted) {
    int spare = SPARE_ROUNDS;
    while (!feeder.device.isDetached()) {
      dispatch();
      if (!feeder.scheduler.madeProgress || !feeder.scheduler.leftBacklog) {
        boolean isWanted = wanted.getAsBoolean();
        if (!hasNews() || spare-- == 0) {
          return isWanted;
        }
      }
    }
    return false;
  }

  private void dispatch() {
    while (feeder.arrivals.postsInProgress.isUnderWay()) {
      Awaiter.pause(parker, token);
    }
    feeder.dispatch();
    while (token.renew()) { // Whatever a dispatch or a tidy releases marks the token.
      feeder.takeInPosts();
    }
  }

  /** A poster is under way until its queue is listed, so that is read first. */
  private boolean hasNews() {
    return feeder.arrivals.postsInProgress.isUnderWay()
        || feeder.scheduler.madeProgress
        || !feeder.arrivals.isEmpty()
        || token.renew();
  }
}
