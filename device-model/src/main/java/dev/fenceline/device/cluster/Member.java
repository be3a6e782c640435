package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Ownership;
import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.ServiceThreads;
import dev.fenceline.queues.Text;
import java.time.Duration;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * One place at a {@link ClusterBarrier}. It belongs to the first thread that waits with it, until
 * that calls {@link #handOver} or ends. Any thread may call its other methods.
 *
 * <p>Only {@code await} blocks.
 */
public final class Member implements AutoCloseable {
  private final MemberState memberState;
  private final Shape shape;
  private final BrokenState brokenState;
  private final BarrierWaiter waiter;
  private final Consumer<MemberState> beforeStep;

  /** Whether it has a launch's thread to itself, which may therefore wait even on a device. */
  private final boolean launched;

  /** The rounds finished. The owner releases it, for a thread that fails or closes this member. */
  private final PaddedLong finished = new PaddedLong(0);

  private final Ownership owner = new Ownership();

  Member(
      MemberState memberState,
      Shape shape,
      BrokenState brokenState,
      WaitSettings waitSettings,
      boolean launched) {
    this.launched = launched;
    this.memberState = memberState;
    this.shape = shape;
    this.brokenState = brokenState;
    this.waiter = new BarrierWaiter(memberState, brokenState, waitSettings);
    this.beforeStep = waitSettings.beforeStep();
  }

  /** {@return its group's number, from 0} */
  public int group() {
    return memberState.group;
  }

  /** {@return its number within the group} Member 0 leads. */
  public int rank() {
    return memberState.rank;
  }

  /** {@return how many groups the cluster has} */
  public int groupCount() {
    return shape.groups();
  }

  /** {@return how many members each group has} */
  public int groupSize() {
    return shape.members();
  }

  /**
   * Blocks until every member has arrived in this round. What each did before its call
   * happens-before the return of all.
   *
   * @throws InterruptedException if the thread is interrupted, which breaks the barrier
   * @throws BrokenBarrierException if the barrier is broken, before or during the wait
   * @throws IllegalStateException if another thread owns this member, or on a worker or device
   *     thread that is not a launch's
   */
  public void await() throws InterruptedException, BrokenBarrierException {
    passRound(0, Deadline.FOREVER);
  }

  /**
   * Like {@link #await()}, with a timeout. One of zero or less runs out at the first wait.
   *
   * @param timeout the longest to wait
   * @throws TimeoutException if the time runs out, which breaks the barrier
   * @throws InterruptedException if the thread is interrupted, which breaks the barrier
   * @throws BrokenBarrierException if the barrier is broken, before or during the wait
   * @throws IllegalStateException as {@link #await()} does
   */
  public void await(Duration timeout)
      throws InterruptedException, BrokenBarrierException, TimeoutException {
    long nanos = TimeUnit.NANOSECONDS.convert(requireNonNull(timeout, "timeout is null"));
    if (!passRound(System.nanoTime(), Math.max(0, nanos))) {
      throw brokenState.giveUp(memberState, "timed out after " + timeout, TimeoutException::new);
    }
  }

  /**
   * Gives the member up, so that the next thread to wait with it owns it.
   *
   * @throws IllegalStateException if another thread owns it
   */
  public void handOver() {
    if (!owner.isVacant()) {
      claim();
      owner.vacate();
    }
  }

  /**
   * Breaks the barrier for every round that this member has not finished, with a cause. Call it
   * before {@link #close}, whose break may be reported first.
   *
   * @param cause what went wrong
   */
  public void fail(Throwable cause) {
    brokenState.breakFrom(
        finished.get(), memberState + " failed", requireNonNull(cause, "cause is null"));
  }

  /**
   * Leaves for good. Whoever waits for this member in a further round gets an exception, and does
   * not hang.
   */
  @Override
  public void close() {
    long round = finished.get();
    if (!brokenState.stops(round)) {
      brokenState.breakFrom(round, memberState + " has left", null);
    }
  }

  @Override
  public String toString() {
    return memberState.toString();
  }

  private void takeOwnership() {
    if (!launched && ServiceThreads.isCurrent()) {
      throw new IllegalStateException(
          "await() is refused on a worker or device thread, which others depend on: enqueue a ClusterLaunch");
    }
    claim();
  }

  private void claim() {
    Thread other = owner.claim();
    if (other != null) {
      throw notOwner(other);
    }
  }

  private IllegalStateException notOwner(Thread other) {
    return new IllegalStateException(
        "%s belongs to thread %s: give each thread a member of its own, or have that one call handOver() first"
            .formatted(memberState, Text.of(other)));
  }

  /** Returns false if the time ran out. */
  private boolean passRound(long start, long timeoutNanos)
      throws InterruptedException, BrokenBarrierException {
    requireFreeToArrive();
    do {
      beforeStep.accept(memberState);
      if (!waiter.spin() && !awaitStep(start, timeoutNanos)) {
        return false;
      }
    } while (memberState.advance());
    finished.setRelease(memberState.round);
    return true;
  }

  private void requireFreeToArrive() throws InterruptedException, BrokenBarrierException {
    if (!owner.isCurrentThread()) {
      takeOwnership();
    }
    if (brokenState.stops(memberState.round)) {
      throw brokenState.refusal();
    }

    if (Thread.interrupted()) {
      throw interruption();
    }
  }

  private boolean awaitStep(long start, long timeoutNanos)
      throws InterruptedException, BrokenBarrierException {
    try {
      if (!waiter.await(start, timeoutNanos)) {
        return false;
      }
    } catch (InterruptedException bare) {
      throw interruption();
    }
    if (!memberState.isReady()) {
      throw brokenState.refusal();
    }
    return true;
  }

  private InterruptedException interruption() {
    return brokenState.giveUp(memberState, "was interrupted", InterruptedException::new);
  }
}
