package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.cluster.ClusterBarrier;
import dev.fenceline.device.cluster.ClusterLaunch;
import dev.fenceline.device.cluster.Member;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterLaunchTest {
  @RegisterExtension final Rig rig = new Rig();

  private final RuntimeException cause = new RuntimeException("bad tile");

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void twoPartitionsWriteTheHalvesOfAnArray(int groups) throws Exception {
    int[] staged = new int[256];
    int[] out = new int[256];
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("compute");

    queue.enqueue(
        ClusterLaunch.of(groups, 4, member -> writeHalf(member, 0, 1, staged, out))
            .withPartition(2, member -> writeHalf(member, 128, 6, staged, out)));
    queue.synchronize();

    assertThat(out).containsExactly(IntStream.range(0, 256).toArray());
  }

  @Test
  void onePartitionsBarrierDoesNotWaitForTheOther() {
    CountDownLatch firstPassed = new CountDownLatch(4);

    ClusterLaunch.of(
            2,
            2,
            member -> {
              member.await();
              firstPassed.countDown();
            })
        .withPartition(
            1,
            member -> {
              firstPassed.await();
              member.await();
            })
        .run();

    assertThat(firstPassed.getCount()).isZero();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFailedMemberFailsTheCommandAndEndsAllOthers() {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("compute");
    List<Thread> members = new CopyOnWriteArrayList<>();

    queue.enqueue(
        ClusterLaunch.of(
                2,
                2,
                member -> {
                  member.await();
                  if (member.group() == 1 && member.rank() == 1) {
                    throw cause;
                  }
                  member.await();
                })
            .withPartition(1, member -> new CountDownLatch(1).await())
            .withThreadFactory(
                task -> {
                  Thread thread = new Thread(task);
                  members.add(thread);
                  return thread;
                }));

    assertThat(Rig.failureOf(queue::synchronize))
        .cause()
        .isInstanceOf(CompletionException.class)
        .hasMessageContainingAll(
            "member 1 of group 1 failed in partition 0", "before round 1, counter 1")
        .hasNoSuppressedExceptions()
        .cause()
        .isSameAs(cause);
    assertThat(members).hasSize(6).noneMatch(Thread::isAlive);
  }

  @Test
  void aMemberThatReturnsEarlyFailsTheLaunchInsteadOfHangingIt() {
    ClusterLaunch launch =
        ClusterLaunch.of(
            2,
            1,
            member -> {
              if (member.group() == 0) {
                member.await();
              }
            });

    assertThatThrownBy(launch::run).cause().hasMessageContaining("member 0 of group 1 has left");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void abortEndsALaunch() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = executor.newQueue("compute");
    CountDownLatch started = new CountDownLatch(4);
    AtomicInteger ended = new AtomicInteger();
    queue.enqueue(
        ClusterLaunch.of(
            2,
            2,
            member -> {
              started.countDown();
              try {
                while (true) {
                  member.await();
                }
              } finally {
                ended.incrementAndGet();
              }
            }));
    Event launched = queue.record();
    started.await();

    executor.abort();
    launched.settled().synchronize();

    assertThat(ended).hasValue(4);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aMemberMayNotWaitForAQueueSinceItsDeviceThreadWaitsForIt() {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("compute");

    queue.enqueue(ClusterLaunch.of(1, 1, member -> queue.synchronize()));

    assertThat(Rig.failureOf(queue::synchronize))
        .rootCause()
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aThreadThatCannotStartEndsThoseThatDid() {
    AtomicInteger made = new AtomicInteger();
    ClusterLaunch launch =
        ClusterLaunch.of(2, 2, Member::await)
            .withThreadFactory(
                task ->
                    made.incrementAndGet() < 4
                        ? rig.newThread(task)
                        : new Thread(task) {
                          @Override
                          public synchronized void start() {
                            throw cause;
                          }
                        });

    assertThatThrownBy(launch::run)
        .hasMessageContaining("could not start its 4 threads")
        .hasCause(cause);
    assertThat(rig.threads).hasSize(3).noneMatch(Thread::isAlive);
  }

  @Test
  void aMembersFailFailsTheLaunchThoughNobodyWaitsAgain() {
    ClusterLaunch launch =
        ClusterLaunch.of(1, 1, member -> member.fail(cause))
            .withPartition(1, member -> new CountDownLatch(1).await());

    assertThatThrownBy(launch::run).hasNoSuppressedExceptions().cause().isSameAs(cause);
  }

  @RepeatedTest(20)
  void aTimeoutIsBlamedOnTheMemberThatRanOutOfIt() {
    ClusterLaunch launch =
        ClusterLaunch.of(
            3,
            1,
            member -> {
              switch (member.group()) {
                case 0 -> member.await();
                case 1 -> member.await(Duration.ofMillis(1));
                default -> new CountDownLatch(1).await();
              }
            });

    assertThatThrownBy(launch::run)
        .hasMessageContaining("because member 0 of group 1 timed out")
        .hasCauseInstanceOf(TimeoutException.class)
        .hasNoSuppressedExceptions();
  }

  @Test
  void aMemberThatLeavesOnItsWayToThrowingIsStillTheCause() {
    ClusterLaunch launch =
        ClusterLaunch.of(
            2,
            1,
            member -> {
              if (member.group() == 0) {
                member.await();
              }
              member.close();
              assertThatThrownBy(new CountDownLatch(1)::await)
                  .isInstanceOf(InterruptedException.class);
              throw cause;
            });

    assertThatThrownBy(launch::run)
        .hasMessageContaining("because member 0 of group 1 failed")
        .cause()
        .isSameAs(cause);
  }

  @Test
  void aMemberThatWrapsTheLaunchsOwnInterruptIsNotBlamed() {
    CountDownLatch started = new CountDownLatch(1);
    ClusterLaunch launch =
        ClusterLaunch.of(
            1,
            3,
            member -> {
              switch (member.rank()) {
                case 0 -> member.await();
                case 1 -> started.await();
                default -> {
                  started.countDown();
                  throw new IllegalStateException(catchThrowable(new CountDownLatch(1)::await));
                }
              }
            });

    assertThatThrownBy(launch::run).cause().hasMessageContaining("member 1 of group 0 has left");
  }

  @Test
  void aFactorysWrapperThatThrowsFailsTheLaunch() {
    AtomicInteger made = new AtomicInteger();
    ClusterLaunch launch =
        ClusterLaunch.of(2, 1, Member::await)
            .withThreadFactory(
                task -> rig.newThread(made.incrementAndGet() == 2 ? Rig.throwing(cause) : task));

    assertThatThrownBy(launch::run).cause().isSameAs(cause);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aPlainCommandMayNotWaitAtABarrier() throws Exception {
    Member member = ClusterBarrier.of(1, 1).join(0, 0);
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("compute");

    queue.enqueue(
        () ->
            assertThatIllegalStateException()
                .isThrownBy(member::await)
                .withMessageContaining("enqueue a ClusterLaunch"));

    queue.synchronize();
  }

  @Test
  void aLaunchRunsAgainWithFreshBarriers() {
    AtomicInteger passed = new AtomicInteger();
    ClusterLaunch launch =
        ClusterLaunch.of(
            2,
            2,
            member -> {
              member.await();
              passed.incrementAndGet();
            });

    launch.run();
    launch.run();

    assertThat(passed).hasValue(8);
  }

  @Test
  void tooManyThreadsAreRefusedBeforeAnyStarts() {
    ClusterLaunch full = ClusterLaunch.of(64, 64, Member::await);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> full.withPartition(1, Member::await))
        .withMessageContaining("cannot be 4160: use 1 to 4096");
  }

  /** Each member copies out what a member of the next group has staged. */
  private static void writeHalf(Member member, int first, int rounds, int[] staged, int[] out)
      throws Exception {
    int size = member.groupCount() * member.groupSize();
    int own = member.group() * member.groupSize() + member.rank();
    for (int i = first + own; i < first + 128; i += size) {
      staged[i] = i;
    }
    for (int round = 0; round < rounds; round++) {
      member.await();
    }
    for (int i = first + (own + member.groupSize()) % size; i < first + 128; i += size) {
      out[i] = staged[i];
    }
  }
}
