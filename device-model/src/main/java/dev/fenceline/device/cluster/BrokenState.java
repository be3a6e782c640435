package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says from which round on a barrier is broken, and why. A member breaks it only from its own round
 * on: it has done its part in the earlier ones, so slower members still finish those.
 */
final class BrokenState {
  private static final long NEVER = Long.MAX_VALUE;

  private final Cluster cluster;
  private final BiConsumer<String, Throwable> onFailure;

  /**
   * Any thread lowers it, after it has set the reason, and then wakes the {@link ParkedMembers}.
   */
  private final AtomicLong earliest = new AtomicLong(NEVER);

  /** Any thread sets it. The first with a cause stands, since a member that fails also leaves. */
  private final AtomicReference<@Nullable Reason> reason = new AtomicReference<>();

  /** The listener learns of the first reason that has a cause, and may break the barrier again. */
  BrokenState(Cluster cluster, BiConsumer<String, Throwable> onFailure) {
    this.cluster = cluster;
    this.onFailure = onFailure;
  }

  boolean stops(long round) {
    return earliest.get() <= round;
  }

  /** A member that leaves breaks the barrier only if another goes on to wait for it. */
  boolean isBroken() {
    Reason known = reason.get();
    return known != null && (known.cause != null || known.message != null);
  }

  void breakFrom(long round, String why, @Nullable Throwable cause) {
    Reason fresh = new Reason(round, why, cause);
    boolean stands = reason.accumulateAndGet(fresh, BrokenState::better) == fresh;
    try {
      if (stands && cause != null) {
        // This comes first, or another member could report before the one that failed.
        onFailure.accept(why, cause);
      }
    } finally {
      earliest.accumulateAndGet(round, Math::min);
      cluster.wakeAll();
    }
  }

  /**
   * Breaks the barrier for a member that gives up, and returns what that member throws. The report
   * comes second, since it is slow enough for the round to end meanwhile.
   */
  <T extends Exception> T giveUp(
      MemberState memberState, String what, Function<String, T> exception) {
    String why = memberState + " " + what;
    T brief = exception.apply(why);
    breakFrom(memberState.round, why, brief);
    T thrown = exception.apply(messageOf(why));
    thrown.initCause(brief);
    return thrown;
  }

  /** Returns the exception for a member that a break has stopped. */
  BrokenBarrierException refusal() {
    Reason known = requireNonNull(reason.get());
    if (known.message == null) {
      known.message = messageOf(known.why);
    }
    BrokenBarrierException refusal = new BrokenBarrierException(known.message);
    refusal.initCause(known.cause);
    return refusal;
  }

  private static @Nullable Reason better(@Nullable Reason known, @Nullable Reason fresh) {
    return known == null || requireNonNull(fresh).replaces(known) ? fresh : known;
  }

  private String messageOf(String why) {
    return "a %s cluster barrier is broken, because %s. To go on, make a new one.%s"
        .formatted(cluster.shape, why, cluster.describeMembers());
  }

  private static final class Reason {
    final long round;
    final String why;
    final @Nullable Throwable cause;

    /** Written by the first members that it stops, since most closes stop nobody. */
    volatile @Nullable String message;

    Reason(long round, String why, @Nullable Throwable cause) {
      this.round = round;
      this.why = why;
      this.cause = cause;
    }

    boolean replaces(Reason known) {
      return known.cause == null && (cause != null || round < known.round);
    }
  }
}
