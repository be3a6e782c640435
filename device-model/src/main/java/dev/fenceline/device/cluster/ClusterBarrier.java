package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BiConsumer;

/**
 * A reusable barrier for groups of threads. The members of a group meet locally, and only their
 * leaders signal other groups. A round allocates nothing.
 *
 * <p>A timeout, an interrupt, a failure or a member that leaves breaks it for everyone and for
 * good. The exception says who was at which step, with which counter. A break that races with the
 * end of a round may let some members through, and they meet it in their next round. No member ever
 * passes before all have arrived.
 *
 * <p>Any thread may call any method. None blocks: threads wait in {@link Member#await()}.
 */
public final class ClusterBarrier {
  static final String FROM_OUTSIDE = "fail() was called on it";

  final Cluster cluster;
  private final BrokenState brokenState;
  private final WaitSettings waitSettings;

  /** Each is set once, by the thread that takes that member. */
  private final AtomicIntegerArray taken;

  ClusterBarrier(Shape shape, List<Step> protocol, WaitSettings waitSettings) {
    this(shape, protocol, waitSettings, (why, cause) -> {});
  }

  ClusterBarrier(
      Shape shape,
      List<Step> protocol,
      WaitSettings waitSettings,
      BiConsumer<String, Throwable> onFailure) {
    this.cluster = new Cluster(shape, protocol, waitSettings.parker());
    this.brokenState = new BrokenState(cluster, onFailure);
    this.waitSettings = waitSettings;
    this.taken = new AtomicIntegerArray(shape.size());
  }

  /**
   * Makes a barrier for {@code groups * members} threads.
   *
   * @param groups the number of groups
   * @param members the number of members in each group
   * @return the barrier
   * @throws IllegalArgumentException if either is below 1, or their product above 65,536
   */
  public static ClusterBarrier of(int groups, int members) {
    Shape shape = new Shape(groups, members);
    return new ClusterBarrier(shape, Step.PROTOCOL, WaitSettings.forThreads(shape.size()));
  }

  /**
   * Takes one place. It does not block.
   *
   * @param group the group's number, from 0
   * @param rank the member's number within it, from 0
   * @return the member
   * @throws IllegalArgumentException if there is no such place
   * @throws IllegalStateException if it has been taken before
   */
  public Member join(int group, int rank) {
    return join(group, rank, /* launched= */ false);
  }

  Member join(int group, int rank, boolean launched) {
    Shape shape = cluster.shape;
    Bounds.require("a member's group", group, 0, shape.groups() - 1);
    Bounds.require("a member's rank", rank, 0, shape.members() - 1);
    int place = group * shape.members() + rank;
    MemberState memberState = cluster.memberStates.get(place);
    if (taken.getAndSet(place, 1) == 1) {
      throw new IllegalStateException(
          memberState + " has joined already: keep the Member that the first call returned");
    }
    return new Member(memberState, shape, brokenState, waitSettings, launched);
  }

  /**
   * Breaks the barrier from outside, in whatever round each member is.
   *
   * @param cause what went wrong
   */
  public void fail(Throwable cause) {
    brokenState.breakFrom(0, FROM_OUTSIDE, requireNonNull(cause, "cause is null"));
  }

  /**
   * {@return whether a timeout, an interrupt or a failure has broken it, or a member has waited for
   * one that had left}
   */
  public boolean isBroken() {
    return brokenState.isBroken();
  }

  /** Says who is at which step, with which counter. It is exact for members that have parked. */
  @Override
  public String toString() {
    return "a " + cluster.shape + " cluster barrier" + cluster.describeMembers();
  }
}
