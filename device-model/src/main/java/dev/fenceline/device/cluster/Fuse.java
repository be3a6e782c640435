package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says from which round on a barrier is broken, and why. A member breaks it only from its own round
 * on: it has done its part in the earlier ones, so slower members still finish those.
 */
final class Fuse {
  private final Cluster cluster;

  /** Any thread lowers it, and then wakes the {@link Sleepers}. */
  private final AtomicReference<@Nullable Break> earliest = new AtomicReference<>();

  Fuse(Cluster cluster) {
    this.cluster = cluster;
  }

  boolean stops(long round) {
    Break known = earliest.get();
    return known != null && known.round <= round;
  }

  void blow(long round, String reason, @Nullable Throwable cause) {
    Break fresh = new Break(round, reason, cause);
    if (earliest.updateAndGet(known -> known != null && known.round <= round ? known : fresh)
        == fresh) {
      cluster.wakeAll();
    }
  }

  /** Breaks the barrier for a member that gives up, and returns what that member throws. */
  <T extends Exception> T giveUp(Seat seat, String why, Function<String, T> exception) {
    String reason = seat + " " + why;
    T thrown = exception.apply(messageOf(seat.round, reason));
    blow(seat.round, reason, thrown);
    return thrown;
  }

  /** For a member that the fuse stops. */
  BrokenBarrierException refusal() {
    Break known = requireNonNull(earliest.get());
    if (known.message == null) {
      known.message = messageOf(known.round, known.reason);
    }
    BrokenBarrierException refusal = new BrokenBarrierException(known.message);
    refusal.initCause(known.cause);
    return refusal;
  }

  private String messageOf(long round, String reason) {
    return "a %s cluster barrier is broken from round %s on, because %s. To go on, make a new one.%s"
        .formatted(cluster.shape, round, reason, cluster.whereabouts());
  }

  private static final class Break {
    final long round;
    final String reason;
    final @Nullable Throwable cause;

    /** Written by the first members that it stops, since most closes stop nobody. */
    volatile @Nullable String message;

    Break(long round, String reason, @Nullable Throwable cause) {
      this.round = round;
      this.reason = reason;
      this.cause = cause;
    }
  }
}
