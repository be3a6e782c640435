package dev.fenceline.proofs.interleavings;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.proofs.DeviceKind;
import dev.fenceline.proofs.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;

/**
 * A few calls on the shipped classes, each on its own thread, and what must hold afterwards. The
 * constructor sets the scene. It and {@link #verify} run alone; the actors are interleaved.
 */
abstract class Race {
  interface Act {
    void run() throws Exception;
  }

  final Journal journal = new Journal();

  abstract List<Act> actors();

  abstract void verify();

  /**
   * If true, the first actor runs on the constructor's thread, and so owns the queues that it used.
   */
  boolean firstActorSetsTheScene() {
    return false;
  }

  /** Runs under the model checker, before any actor. */
  void begin() {}

  void act(Act actor) throws Exception {
    actor.run();
  }

  /** Runs once every thread has ended. */
  void end() {
    verify();
  }

  /** Makes a call, and returns false if the library refuses it. */
  static boolean isAccepted(Runnable call) {
    try {
      call.run();
      return true;
    } catch (IllegalStateException | CommandFailedException | RejectedExecutionException refused) {
      return false;
    }
  }

  /** Makes a call, and returns how many failures it threw or counted. */
  static long failuresOf(Uninterruptibly.Interruptible barrier) {
    try {
      Uninterruptibly.await(barrier);
      return 0;
    } catch (CommandFailedException failure) {
      return 1 + failure.furtherFailures();
    }
  }

  /** For races in which no thread may ever wait for another. */
  static SteppedExecutor stepped(DeviceKind kind, int hardwareQueues) {
    return SteppedExecutor.of(kind, hardwareQueues, SystemParker.INSTANCE);
  }
}
