package dev.fenceline.stress;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Uninterruptibly;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the two actors of a test share: a way to start together, and a parker. The parker never
 * returns by chance, and knows when no wake-up can come any more. At most one of the actors parks.
 */
final class TwoActors implements Parker {
  /** Thrown at a thread that would sleep for ever. */
  static final class NeverWoken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeverWoken() {
      super("never woken", null, false, false);
    }
  }

  /** About as many pauses as making an exception takes, which a cancel or a reset does midway. */
  static final int AN_EXCEPTION = 128;

  private static final int A_DISPATCH = 32;

  private final AtomicInteger arrived = new AtomicInteger();

  /** Set by an unpark, and cleared by the thread that parks. */
  private volatile @Nullable Thread permitted;

  /** Set by the other actor as it ends, after any unpark of its own. */
  private volatile boolean alone;

  SteppedExecutor<Runnable> stepped(DeviceKind kind, int hardwareQueues) {
    return SteppedExecutor.ofTasks(kind, hardwareQueues, this);
  }

  /**
   * Both actors call this before their race, and leave it a random few steps apart. Left alone they
   * drift, since one has far more to do, and seldom meet in the same executor.
   */
  void lineUp() {
    arrived.incrementAndGet();
    while (arrived.get() < 2) {
      Thread.onSpinWait();
    }
    pauseUpTo(A_DISPATCH);
  }

  /** For the actor that does not park: lines up, acts, and says that no more wake-ups will come. */
  void actAndLeave(Runnable action) {
    lineUp();
    try {
      action.run();
    } finally {
      alone = true;
    }
  }

  /** For the actor that parks: lines up, makes a call, and says how that ended. */
  CallResult attempt(Uninterruptibly.Interruptible call) {
    lineUp();
    try {
      Uninterruptibly.await(call);
      return CallResult.RETURNED;
    } catch (CommandFailedException failure) {
      return CallResult.FAILED;
    } catch (IllegalStateException closed) {
      return CallResult.REFUSED;
    } catch (NeverWoken stuck) {
      return CallResult.ASLEEP;
    }
  }

  @Override
  public boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos) {
    return condition.getAsBoolean();
  }

  @Override
  public boolean park(Object blocker, long timeoutNanos) {
    if (timeoutNanos != Deadline.FOREVER) {
      return false;
    }
    Thread self = Thread.currentThread();
    while (permitted != self) {
      if (alone && permitted != self) {
        throw new NeverWoken();
      }
      Thread.onSpinWait();
    }
    permitted = null;
    return true;
  }

  @Override
  public void unpark(@Nullable Thread thread) {
    if (thread != null) {
      permitted = thread;
    }
  }

  static void pauseUpTo(int most) {
    for (int pauses = ThreadLocalRandom.current().nextInt(most); pauses > 0; pauses--) {
      Thread.onSpinWait();
    }
  }
}
