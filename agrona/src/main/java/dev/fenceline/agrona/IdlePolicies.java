package dev.fenceline.agrona;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.IdlePolicy;
import java.util.function.Supplier;
import org.agrona.concurrent.IdleStrategy;

/** Makes an executor's threads idle as Agrona's agents do. */
public final class IdlePolicies {
  private IdlePolicies() {}

  /**
   * A policy that leaves all idling to a strategy. Its threads never park until they are woken, so
   * new work waits for the strategy's pause to end.
   *
   * @param strategies gives each thread a strategy of its own, since most have state
   * @return the policy
   */
  public static IdlePolicy from(Supplier<? extends IdleStrategy> strategies) {
    requireNonNull(strategies, "strategies is null");
    ThreadLocal<Idler> own = ThreadLocal.withInitial(() -> new Idler(strategies.get()));
    return idleNanos -> own.get().pause(idleNanos);
  }

  /** One thread's own. */
  private static final class Idler {
    private final IdleStrategy strategy;

    /** How long the thread had been idle as its last pause ended. */
    private long idleAfterPause;

    Idler(IdleStrategy strategy) {
      this.strategy = requireNonNull(strategy, "the supplier returned no idle strategy");
    }

    boolean pause(long idleNanos) {
      if (idleNanos < idleAfterPause) {
        strategy.reset(); // It has had work since.
      }
      long start = System.nanoTime();
      strategy.idle();
      idleAfterPause = idleNanos + System.nanoTime() - start;
      return true;
    }
  }
}
