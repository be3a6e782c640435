package dev.fenceline.executor.rig;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;

/**
 * A few calls on the shipped classes, each on its own thread, and what must hold afterwards. The
 * constructor sets the scene. It and {@link #verify} run alone; the actors are interleaved.
 */
public abstract class Race {
  public interface Act {
    void run() throws Exception;
  }

  public final Journal journal = new Journal();

  public abstract List<Act> actors();

  public abstract void verify();

  /**
   * If true, the first actor runs on the constructor's thread, and so owns the queues that it used.
   */
  public boolean firstActorSetsTheScene() {
    return false;
  }

  /** Runs under the model checker, before any actor. */
  public void begin() {}

  public void act(Act actor) throws Exception {
    actor.run();
  }

  /** Runs once every thread has ended. */
  public void end() {
    verify();
  }

  /** Makes a call, and returns false if the library refuses it. */
  public static boolean isAccepted(Runnable call) {
    try {
      call.run();
      return true;
    } catch (IllegalStateException | CommandFailedException | RejectedExecutionException refused) {
      return false;
    }
  }

  /** Makes a call, and returns how many failures it threw or counted. */
  public static long failuresOf(Uninterruptibly.Interruptible barrier) {
    try {
      Uninterruptibly.await(barrier);
      return 0;
    } catch (CommandFailedException failure) {
      return 1 + failure.furtherFailures();
    }
  }

  /** For races in which no thread may ever wait for another. */
  public static SteppedExecutor<Runnable> stepped(DeviceKind kind, int hardwareQueues) {
    return SteppedExecutor.ofTasks(kind, hardwareQueues, SystemParker.INSTANCE);
  }
}
