package dev.fenceline.device.cluster;

import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;

/** A shipped barrier, of which one thread can play several members, since a step never blocks. */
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
            new Shape(groups, members),
            Step.PROTOCOL,
            new WaitSettings(parker, 0, Spin.NONE, memberState -> {}));
  }

  /** Steps the members in turn until each has finished that many rounds in all, or one is split. */
  public void play(int rounds, Script script, int... places) {
    boolean unfinished = true;
    while (unfinished && !split) {
      unfinished = false;
      for (int place : places) {
        if (memberState(place).round < rounds) {
          unfinished = true;
          tryStep(place, script);
        }
      }
    }
  }

  /** Steps a member until it must wait, or its round has ended. */
  public void arrive(int place) {
    MemberState memberState = memberState(place);
    boolean inRound = true;
    while (inRound && memberState.isReady()) {
      inRound = memberState.advance();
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
    MemberState memberState = memberState(place);
    int round = (int) memberState.round;
    if (memberState.next() == Step.WAIT_FOR_SLOT && memberState.generation != round % 4) {
      split = true;
    } else if (memberState.isReady()) {
      if (memberState.index == 0) {
        script.enter(place, round);
      }
      if (!memberState.advance()) {
        script.leave(place, round);
      }
    }
  }

  private MemberState memberState(int place) {
    return barrier.cluster.memberStates.get(place);
  }
}
