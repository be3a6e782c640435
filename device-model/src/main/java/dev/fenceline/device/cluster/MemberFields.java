package dev.fenceline.device.cluster;

import dev.fenceline.queues.Padded;

/**
 * A {@link MemberState}'s fields, on cache lines of their own. The member's thread writes them all.
 * A report reads them with no ordering, so it is exact only for a member that has parked.
 */
abstract class MemberFields extends Padded {
  final Group[] groups;
  final Group own;
  final int group;
  final int rank;
  final Step[] steps;

  /** How many rounds it has finished. */
  long round;

  /** The index of the next step. */
  int index;

  /** The counter as it was loaded. */
  int generation;

  /** The local barrier's bit as it was on arrival. */
  int localParity;

  /** How many groups it has signalled, while it is at that step. */
  int signalled;

  MemberFields(Group[] groups, int group, int rank, Step[] steps) {
    this.groups = groups;
    this.own = groups[group];
    this.group = group;
    this.rank = rank;
    this.steps = steps;
  }
}
