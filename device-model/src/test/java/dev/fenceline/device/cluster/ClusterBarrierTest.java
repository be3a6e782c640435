package dev.fenceline.device.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.fenceline.queues.Spin;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterBarrierTest {
  private final ClusterBarrier barrier = ClusterBarrier.of(2, 2);
  private final RuntimeException cause = new RuntimeException("out of shared memory");

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2", "2, 1", "1, 7", "7, 1", "2, 2", "4, 2", "3, 5"})
  void everyMemberSeesEveryPlainStoreOfEachRound(int groups, int members) throws Exception {
    int[][] cells = new int[2][groups * members];

    Guest.runAll(
        groups,
        members,
        member -> {
          for (int round = 1; round <= 500; round++) {
            cells[round & 1][member.group() * member.groupSize() + member.rank()] = round;
            member.await();
            assertThat(cells[round & 1]).containsOnly(round);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"2, 1, false", "4, 2, false", "2, 1, true", "4, 2, true"})
  void aRoundAllocatesNothing(int groups, int members, boolean parksAtOnce) throws Exception {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Duration timeout = Duration.ofMinutes(1);

    WaitSettings waitSettings =
        parksAtOnce
            ? new WaitSettings(SystemParker.INSTANCE, 0, Spin.NONE, memberState -> {})
            : WaitSettings.forThreads(groups * members);
    Guest.runAll(
        new ClusterBarrier(new Shape(groups, members), Step.PROTOCOL, waitSettings),
        member -> {
          long least = Long.MAX_VALUE; // Linking and compiling allocate now and then.
          for (int spell = 0; spell < 8; spell++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < 100; round++) {
              member.await();
              member.await(timeout);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
          }
          assertThat(least).isZero();
        });
  }

  @Test
  void aTimeoutSaysWhoWasWhereAndBreaksItForEveryone() throws Exception {
    Guest leader = Guest.parked(barrier.join(0, 0)::await);
    Guest follower = new Guest(barrier.join(0, 1)::await);
    await()
        .until(
            () -> barrier.toString().contains("slot), counter 0: member 0 of group 0; member 1"));

    Throwable timeout = catchThrowable(() -> barrier.join(1, 0).await(Duration.ofMillis(1)));

    assertThat(timeout)
        .isInstanceOf(TimeoutException.class)
        .hasMessageContainingAll(
            "member 0 of group 1 timed out after PT0.001S",
            "round 0, step 4 (wait for the slot), counter 0: member 0 of group 0; member 1 of group 0",
            "round 0, step 2 (wait at the local barrier), counter 0: member 0 of group 1",
            "before round 0, counter 0: member 1 of group 1");
    for (Guest other : List.of(leader, follower, new Guest(barrier.join(1, 1)::await))) {
      assertThat(other.thrown())
          .isInstanceOf(BrokenBarrierException.class)
          .hasMessageContainingAll("member 0 of group 1 timed out", "step 4", "make a new one")
          .cause()
          .isInstanceOf(TimeoutException.class)
          .isSameAs(timeout.getCause());
    }
    assertThat(barrier.isBroken()).isTrue();
  }

  @Test
  void theReportGivesTheRoundAndItsCounter() throws Exception {
    ClusterBarrier pair = ClusterBarrier.of(2, 1);
    Member stays = pair.join(0, 0);
    Member stops = pair.join(1, 0);
    Guest guest = new Guest(() -> passRounds(stops, 6));
    passRounds(stays, 6);
    assertThat(guest.thrown()).isNull();

    assertThatThrownBy(() -> stays.await(Duration.ZERO))
        .hasMessageContainingAll(
            "round 6, step 4 (wait for the slot), counter 2: member 0 of group 0",
            "before round 6, counter 2: member 0 of group 1");
  }

  @Test
  void anInterruptBreaksIt() throws Exception {
    Guest interrupted = Guest.parked(barrier.join(0, 1)::await);
    Guest other = Guest.parked(barrier.join(1, 1)::await);

    interrupted.thread.interrupt();

    assertThat(interrupted.thrown())
        .isInstanceOf(InterruptedException.class)
        .hasMessageContaining("step 2");
    assertThat(other.thrown())
        .isInstanceOf(BrokenBarrierException.class)
        .hasMessageContaining("member 1 of group 0 was interrupted");
  }

  @Test
  void anInterruptFromBeforeTheCallCountsEvenWithNobodyToWaitFor() {
    ClusterBarrier lone = ClusterBarrier.of(1, 1);
    Thread.currentThread().interrupt();

    assertThatThrownBy(lone.join(0, 0)::await).isInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isFalse();
    assertThat(lone.isBroken()).isTrue();
  }

  @Test
  void aFailedMemberGivesItsCauseToTheOthers() throws Exception {
    Guest waiting = Guest.parked(barrier.join(0, 0)::await);

    barrier.join(1, 1).fail(cause);

    assertThat(waiting.thrown())
        .hasMessageContaining("member 1 of group 1 failed")
        .cause()
        .isSameAs(cause);
  }

  @Test
  void theFirstBreakOfARoundStands() {
    barrier.fail(cause);
    barrier.join(1, 1).fail(new IllegalStateException("later"));

    assertThatThrownBy(barrier.join(0, 0)::await).cause().isSameAs(cause);
  }

  @Test
  void aCauseReplacesALeavingAndIsNeverReplacedWhateverTheRound() throws Exception {
    ClusterBarrier lone = ClusterBarrier.of(1, 1);
    Member member = lone.join(0, 0);
    passRounds(member, 3);
    member.close();
    assertThat(lone.isBroken()).isFalse();

    member.fail(cause);
    lone.fail(new IllegalStateException("later"));

    assertThat(lone.isBroken()).isTrue();
    assertThatThrownBy(member::await).cause().isSameAs(cause);
  }

  @Test
  void aSecondThreadIsRefusedEvenBeforeTheFirstHasTakenAStep() throws Exception {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch refused = new CountDownLatch(1);
    WaitSettings held =
        new WaitSettings(
            SystemParker.INSTANCE,
            0,
            Spin.NONE,
            memberState -> {
              entered.countDown();
              Uninterruptibly.await(refused::await);
            });
    Member shared = new ClusterBarrier(new Shape(1, 1), Step.PROTOCOL, held).join(0, 0);
    Guest first = new Guest(shared::await);
    entered.await();

    assertThatIllegalStateException().isThrownBy(shared::await);
    refused.countDown();
    assertThat(first.thrown()).isNull();
  }

  @Test
  void aSlowYieldStopsTheYieldingForAHundredTimesAsLong() {
    AtomicLong now = new AtomicLong();
    AtomicLong cost = new AtomicLong(1_000);
    YieldBackoff backoff = new YieldBackoff(now::get, () -> now.addAndGet(cost.get()));
    assertThat(List.of(backoff.pause(0), backoff.pause(0), backoff.pause(50_000)))
        .containsExactly(true, true, false);

    cost.set(3_000_000);
    backoff.pause(0);
    now.set(299_000_000);
    assertThat(backoff.pause(0)).isFalse();
    now.set(301_000_000);
    assertThat(backoff.pause(0)).isTrue();
  }

  @Test
  void aMemberThatLeavesStrandsNobody() throws Exception {
    Guest waiting = Guest.parked(barrier.join(0, 0)::await);

    barrier.join(1, 0).close();

    assertThat(waiting.thrown())
        .isInstanceOf(BrokenBarrierException.class)
        .hasMessageContaining("member 0 of group 1 has left");
    assertThat(barrier.isBroken()).isTrue();
  }

  @Test
  void aSecondThreadOnOneMemberIsRefusedAndBreaksNothing() throws Exception {
    ClusterBarrier pair = ClusterBarrier.of(2, 1);
    Member shared = pair.join(0, 0);
    Guest first = Guest.parked(shared::await);

    assertThatIllegalStateException()
        .isThrownBy(shared::await)
        .withMessageContaining("a member of its own");

    pair.join(1, 0).await();
    assertThat(first.thrown()).isNull();
  }

  @Test
  void aMemberGoesToAnotherThreadOnlyByHandOver() throws Exception {
    Member member = ClusterBarrier.of(1, 1).join(0, 0);
    member.await();
    assertThat(new Guest(member::await).thrown()).hasMessageContaining("handOver()");
    assertThat(new Guest(member::handOver).thrown()).isInstanceOf(IllegalStateException.class);

    member.handOver();

    assertThat(new Guest(member::await).thrown()).isNull();
  }

  @Test
  void aMemberWhoseThreadHasEndedGoesToTheNext() throws Exception {
    Member member = ClusterBarrier.of(1, 1).join(0, 0);
    Guest first = new Guest(member::await);
    assertThat(first.thrown()).isNull();
    first.thread.join();

    assertThat(new Guest(member::await).thrown()).isNull();
  }

  @Test
  void timeoutsOfAnyLengthAreTaken() throws Exception {
    Member lone = ClusterBarrier.of(1, 1).join(0, 0);
    lone.await(Duration.ofSeconds(Long.MAX_VALUE));
    lone.await(Duration.ofSeconds(Long.MIN_VALUE));

    assertThatThrownBy(() -> barrier.join(0, 0).await(Duration.ofSeconds(Long.MIN_VALUE)))
        .isInstanceOf(TimeoutException.class);
  }

  @Test
  void theReportOfACrowdStaysShort() {
    assertThat(ClusterBarrier.of(256, 256).toString())
        .hasSizeLessThan(1000)
        .contains("and 65520 more");
  }

  @Test
  void badInputIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClusterBarrier.of(0, 1))
        .withMessageContaining("groups cannot be 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClusterBarrier.of(65_536, 65_536))
        .withMessageContaining("cannot be 65536: use 1 to 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> barrier.join(2, 0))
        .withMessageContaining("group cannot be 2: use 0 to 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> barrier.join(0, -1))
        .withMessageContaining("rank cannot be -1");
    barrier.join(1, 0);
    assertThatIllegalStateException()
        .isThrownBy(() -> barrier.join(1, 0))
        .withMessageContaining("member 0 of group 1 has joined already");
  }

  private static void passRounds(Member member, int rounds) throws Exception {
    for (int round = 0; round < rounds; round++) {
      member.await();
    }
  }
}
