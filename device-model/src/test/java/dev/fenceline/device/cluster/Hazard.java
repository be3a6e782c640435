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
          memberState -> memberState.next() == Step.WAIT_FOR_SLOT,
          (memberState, other) ->
              other.group == memberState.group
                  && other.round == memberState.round
                  && other.generation != memberState.generation
                  && lastOf(other, Step.WAIT_FOR_SLOT) > lastOf(other, Step.LOAD));
    }
  },

  /** A member is past its slot before the leader of another group has begun to signal. */
  EARLY_RELEASE {
    @Override
    boolean isIn(Cluster cluster, Problem problem) {
      return anyPair(
          cluster,
          memberState -> memberState.rank == 0,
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
      for (MemberState memberState : cluster.memberStates) {
        left = Math.max(left, memberState.round);
        entered = Math.min(entered, memberState.round + Math.min(memberState.index, 1));
      }
      return left > entered;
    }
  },

  /** No member can move, and some have rounds left. */
  DEADLOCK {
    @Override
    boolean isIn(Cluster cluster, Problem problem) {
      return cluster.memberStates.stream().noneMatch(problem::canMove)
          && cluster.memberStates.stream()
              .anyMatch(memberState -> memberState.round < problem.rounds());
    }
  };

  abstract boolean isIn(Cluster cluster, Problem problem);

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static boolean anyPair(
      Cluster cluster, Predicate<MemberState> first, BiPredicate<MemberState, MemberState> both) {
    for (MemberState memberState : cluster.memberStates) {
      if (first.test(memberState)) {
        for (MemberState other : cluster.memberStates) {
          if (both.test(memberState, other)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static long timesPassed(MemberState memberState, Step step) {
    int last = lastOf(memberState, step);
    return memberState.round + (last >= 0 && last < memberState.index ? 1 : 0);
  }

  /** Where the step last occurs among those that the member has reached in this round, or -1. */
  private static int lastOf(MemberState memberState, Step step) {
    int index = memberState.index;
    while (index >= 0 && memberState.steps[index] != step) {
      index--;
    }
    return index;
  }
}
