package dev.fenceline.device.cluster;

import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** What can be wrong with one state of a cluster. */
enum Hazard {
  /** Two members of a group wait for their slot, in one round, with different counters. */
  DIFFERENT_GENERATIONS {
    @Override
    boolean isIn(Cluster cluster, Problem problem) {
      return anyPair(
          cluster,
          seat -> seat.next() == Step.WAIT_FOR_SLOT,
          (seat, other) ->
              other.group == seat.group
                  && other.round == seat.round
                  && other.generation != seat.generation
                  && lastOf(other, Step.WAIT_FOR_SLOT) > lastOf(other, Step.LOAD));
    }
  },

  /** A member is past its slot before the leader of another group has begun to signal. */
  EARLY_RELEASE {
    @Override
    boolean isIn(Cluster cluster, Problem problem) {
      return anyPair(
          cluster,
          seat -> seat.rank == 0,
          (leader, other) ->
              other.group != leader.group
                  && timesPassed(other, Step.WAIT_FOR_SLOT)
                      > timesPassed(leader, Step.SIGNAL) + Math.min(leader.signalled, 1));
    }
  },

  /** A member has left a round that another, leader or not, has not entered. */
  LEFT_BEFORE_ALL_ENTERED {
    @Override
    boolean isIn(Cluster cluster, Problem problem) {
      long left = 0;
      long entered = Long.MAX_VALUE;
      for (Seat seat : cluster.seats) {
        left = Math.max(left, seat.round);
        entered = Math.min(entered, seat.round + Math.min(seat.index, 1));
      }
      return left > entered;
    }
  },

  /** No member can move, and some have rounds left. */
  DEADLOCK {
    @Override
    boolean isIn(Cluster cluster, Problem problem) {
      return cluster.seats.stream().noneMatch(problem::canMove)
          && cluster.seats.stream().anyMatch(seat -> seat.round < problem.rounds());
    }
  };

  abstract boolean isIn(Cluster cluster, Problem problem);

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static boolean anyPair(
      Cluster cluster, Predicate<Seat> first, BiPredicate<Seat, Seat> both) {
    for (Seat seat : cluster.seats) {
      if (first.test(seat)) {
        for (Seat other : cluster.seats) {
          if (both.test(seat, other)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static long timesPassed(Seat seat, Step step) {
    int last = lastOf(seat, step);
    return seat.round + (last >= 0 && last < seat.index ? 1 : 0);
  }

  /** Where the step last occurs among those that the seat has reached in this round, or -1. */
  private static int lastOf(Seat seat, Step step) {
    int index = seat.index;
    while (index >= 0 && seat.steps[index] != step) {
      index--;
    }
    return index;
  }
}
