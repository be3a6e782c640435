package dev.fenceline.device.cluster;

import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;

/** A shipped barrier, of which one thread can play several members, since a seat never blocks. */
public final class SteppedCluster {
  /** What a member does around the barrier. A place counts members group by group. */
  public interface Script {
    default void enter(int place, int round) {}

    default void leave(int place, int round) {}
  }

  public final ClusterBarrier barrier;

  /** Set by a player that finds a wrong counter, since the other would then wait for ever. */
  private volatile boolean split;

  public SteppedCluster(int groups, int members, Parker parker) {
    barrier =
        new ClusterBarrier(
            new Shape(groups, members), Step.PROTOCOL, new Pace(parker, 0, Spin.NONE, seat -> {}));
  }

  /** Steps the members in turn until each has finished that many rounds in all, or one is split. */
  public void play(int rounds, Script script, int... places) {
    boolean unfinished = true;
    while (unfinished && !split) {
      unfinished = false;
      for (int place : places) {
        if (seat(place).round < rounds) {
          unfinished = true;
          tryStep(place, script);
        }
      }
    }
  }

  /** Steps a member until it must wait, or its round has ended. */
  public void arrive(int place) {
    Seat seat = seat(place);
    boolean inRound = true;
    while (inRound && seat.isReady()) {
      inRound = seat.advance();
    }
  }

  /** Whether a member has waited for its slot with a counter other than its round's. */
  public boolean isSplit() {
    return split;
  }

  /** Only once the players have ended. */
  public int counterOf(int group) {
    return (int) barrier.cluster.groups.get(group).counter.get();
  }

  private void tryStep(int place, Script script) {
    Seat seat = seat(place);
    int round = (int) seat.round;
    if (seat.next() == Step.WAIT_FOR_SLOT && seat.generation != round % 4) {
      split = true;
    } else if (seat.isReady()) {
      if (seat.index == 0) {
        script.enter(place, round);
      }
      if (!seat.advance()) {
        script.leave(place, round);
      }
    }
  }

  private Seat seat(int place) {
    return barrier.cluster.seats.get(place);
  }
}
