package dev.fenceline.device.cluster;

/**
 * One member's way through the protocol, a step at a time. It never blocks, so the same steps serve
 * a thread of its own, a test that plays several members, and a search of all interleavings.
 *
 * <p>Two slots are needed because a group can be a whole round ahead of another: on one slot, its
 * next arrival could flip the bit back before the slower group had seen it.
 */
final class MemberState extends MemberFields {
  long after1, after2, after3, after4, after5, after6, after7;

  MemberState(Group[] groups, int group, int rank, Step[] steps) {
    super(groups, group, rank, steps);
  }

  Step next() {
    return steps[index];
  }

  /** The phase that the next step waits on, if it is a wait. */
  Phase awaited() {
    return next() == Step.WAIT_FOR_SLOT ? own.slot(generation) : own.local;
  }

  /** A wait is ready once this bit has flipped. */
  int parity() {
    return next() == Step.WAIT_FOR_SLOT ? generation >> 1 : localParity;
  }

  boolean isReady() {
    return !next().isWait() || awaited().bit() != parity();
  }

  /** Takes the next step, which must be ready. Returns false if that ended the round. */
  boolean advance() {
    switch (next()) {
      case LOAD -> generation = (int) own.counter.getPlain();
      case ARRIVE_BEFORE, ARRIVE_AFTER -> localParity = own.local.arrive(rank == 0);
      case SIGNAL -> {
        if (signalNextGroup()) {
          return true;
        }
      }
      case STORE -> own.counter.setPlain((generation + 1) & 3);
      case WAIT_BEFORE, WAIT_FOR_SLOT, WAIT_AFTER -> {}
    }
    if (index + 1 < steps.length) {
      index++;
      return true;
    }
    index = 0;
    round++;
    return false;
  }

  /**
   * The group just before a slot's own is its heavy party, as {@link Phase} defines that. Returns
   * whether other groups remain to be signalled.
   */
  private boolean signalNextGroup() {
    int target = group + 1 + signalled;
    groups[target < groups.length ? target : target - groups.length]
        .slot(generation)
        .arrive(signalled == 0);
    signalled = signalled + 2 < groups.length ? signalled + 1 : 0;
    return signalled > 0;
  }

  @Override
  public String toString() {
    return "member " + rank + " of group " + group;
  }
}
