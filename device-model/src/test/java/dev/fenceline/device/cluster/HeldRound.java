package dev.fenceline.device.cluster;

import dev.fenceline.device.rig.PermitParker;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One round on real threads, with every follower held just before its load until the leaders can
 * get no further. The parker knows when that is, so nothing here depends on time.
 */
public final class HeldRound {
  private final PermitParker parker = new PermitParker();
  private final ClusterBarrier barrier;

  // Members add to these.
  private final List<Thread> held = new CopyOnWriteArrayList<>();
  private final AtomicInteger passed = new AtomicInteger();

  /** Set by the thread that runs the round, before it unparks those held. */
  private volatile boolean released;

  private HeldRound(Shape shape) {
    barrier =
        new ClusterBarrier(
            shape, Step.PROTOCOL, new WaitSettings(parker, 0, Spin.NONE, this::hold));
  }

  /**
   * Reports on a round of that many groups and members, and leaves any deadlocked thread behind.
   */
  public static void main(String[] args) throws InterruptedException {
    System.out.println(report(Integer.parseInt(args[0]), Integer.parseInt(args[1])));
  }

  static String report(int groups, int members) throws InterruptedException {
    return new HeldRound(new Shape(groups, members)).run();
  }

  private String run() throws InterruptedException {
    parker.expect(barrier.cluster.memberStates.size());
    barrier.cluster.memberStates.forEach(
        memberState -> start(barrier.join(memberState.group, memberState.rank)));
    parker.awaitRest();
    String during = "held " + held.size() + " in " + barrier;
    released = true;
    held.forEach(parker::unpark);
    parker.awaitRest();
    return during + "\npassed " + passed + " of " + barrier;
  }

  private void start(Member member) {
    Thread thread = new Thread(() -> pass(member));
    thread.setDaemon(true);
    thread.start();
  }

  private void pass(Member member) {
    try {
      member.await();
      passed.incrementAndGet();
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new AssertionError(e);
    } finally {
      parker.leave();
    }
  }

  private void hold(MemberState memberState) {
    if (memberState.rank > 0 && memberState.next() == Step.LOAD) {
      held.add(Thread.currentThread());
      while (!released) {
        parker.park(this, Deadline.FOREVER);
      }
    }
  }
}
