package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.executor.memory.Lease;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.scope.Scope;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Buffers in stream order. */
class BufferPoolTest {
  @RegisterExtension final Rig rig = new Rig();

  private final List<byte[]> freed = new CopyOnWriteArrayList<>();
  private WorkExecutor<Runnable> executor;
  private SoftwareQueue<Runnable> first;
  private SoftwareQueue<Runnable> second;

  @BeforeEach
  void start() {
    executor = rig.start(2);
    first = executor.queue("first").hardwareQueue(0).shared().open();
    second = executor.queue("second").hardwareQueue(1).shared().open();
  }

  @Test
  void itsOwnQueueHasABufferAgainAtOnceAndAnotherOnceItHasSettled() throws Exception {
    BufferPool<byte[]> pool = pool(1 << 20);
    byte[] buffer = pool.acquire(first, 1000);
    Gate gate = rig.hold(first);
    pool.release(first, buffer);

    assertThat(pool.acquire(first, 1020)).isSameAs(buffer).hasSize(1024);
    pool.release(first, buffer);
    assertThat(pool.acquire(second, 1000)).isNotSameAs(buffer);
    assertThat(pool.stats().pendingBytes()).isEqualTo(1024);

    gate.open();
    first.synchronize();
    assertThat(pool.acquire(second, 1000)).isSameAs(buffer);
    assertThat(first.stats().accepted() + second.stats().accepted()).as("no wait").isOne();
  }

  @Test
  void aLeaseCanBeTriedFor() throws InterruptedException {
    BufferPool<byte[]> pool = pool(64);
    Lease<byte[]> lease = pool.tryLease(first, 64).orElseThrow();
    byte[] buffer = lease.buffer();

    assertThat(pool.tryLease(first, 64)).isEmpty();
    assertThat(pool.tryLease(first, 64, Duration.ofMillis(1))).isEmpty();
    lease.close();
    assertThat(pool.tryLease(first, 64, Duration.ofSeconds(10)).orElseThrow().buffer())
        .isSameAs(buffer);
  }

  @Test
  void onADeviceThatIsNotInOrderEvenItsOwnQueueWaits() {
    SoftwareQueue<String> queue = SteppedExecutor.ofLabels(1).executor.newQueue("q");
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(queue, 64);
    queue.enqueue("use");
    pool.release(queue, buffer);

    assertThat(pool.acquire(queue, 64)).isSameAs(buffer);
    assertThat(pool.stats().reusesBehindAWait()).isOne();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void atTheLimitAnotherQueueGetsItBehindAWaitThatCarriesNoFailure() throws Exception {
    BufferPool<byte[]> pool = pool(1024);
    byte[] buffer = pool.acquire(first, 1024);
    Gate gate = rig.hold(first);
    first.enqueue(Rig.throwing(new ArithmeticException()));
    pool.release(first, buffer);

    assertThat(pool.acquire(second, 1000)).isSameAs(buffer);
    second.enqueue(rig.step("next use"));

    assertThat(second.synchronize(Duration.ofMillis(20))).isFalse();
    gate.open();
    second.synchronize();
    assertThat(rig.ran).containsExactly("next use");
  }

  @ParameterizedTest
  @ValueSource(strings = {"directly", "a queue", "a cancel", "a stage", "many waits"})
  void atTheLimitItPassesOverAReleaseThatWaitsForASignalYetToCome(String through) throws Exception {
    BufferPool<byte[]> pool = pool(128);
    Timeline ready = Timeline.create("ready");
    SoftwareQueue<Runnable> between = executor.newQueue("between");
    between.waitFor(ready.at(1));
    SoftwareQueue<Runnable> consumer = executor.newQueue("consumer");
    byte[] held = pool.acquire(consumer, 64);
    byte[] busy = pool.acquire(first, 64);
    switch (through) {
      case "directly" -> consumer.waitFor(ready.at(1));
      case "a stage" ->
          consumer.waitFor(Event.from(between.record().toCompletableFuture().thenRun(() -> {})));
      case "many waits" -> IntStream.range(0, 500).forEach(i -> consumer.waitFor(between.record()));
      default -> consumer.waitFor(between.record());
    }
    pool.release(consumer, held);
    if (through.equals("a cancel")) {
      consumer.cancel();
      Rig.until(consumer.record()::isComplete);
    }
    Timeline promised = Timeline.create("promised");
    SoftwareQueue<Runnable> signaller = executor.newQueue("signaller", 1);
    Gate gate = rig.hold(signaller);
    signaller.signal(promised, 1);
    first.waitFor(promised.at(1));
    first.waitFor(promised.at(1));
    pool.release(first, busy);

    assertThat(pool.acquire(second, 64)).isSameAs(busy);
    second.signal(ready, 1);
    gate.open();
    between.synchronize();
  }

  @Test
  void thatWaitOutlastsACancelAndAReset() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(first, 64);
    Gate gate = rig.hold(first);
    pool.release(first, buffer);
    pool.acquire(second, 64);

    second.cancel();
    second.reset();
    second.enqueue(rig.step("next use"));

    assertThat(second.synchronize(Duration.ofMillis(500))).as("in two uses").isFalse();
    gate.open();
    second.synchronize();
    assertThat(rig.ran).containsExactly("next use");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancelled", "closed", "aborted"})
  void aReleaseHoldsOnAQueueThatIs(String state) throws Exception {
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(first, 64);
    Semaphore mayEnd = new Semaphore(0);
    Semaphore running = new Semaphore(0);
    first.enqueue(
        () -> {
          running.release();
          mayEnd.acquireUninterruptibly();
        });
    running.acquire();
    switch (state) {
      case "cancelled" -> first.cancel();
      case "closed" -> first.closeAsync();
      default -> executor.abort();
    }

    pool.release(first, buffer);

    assertThat(pool.trim()).isZero();
    assertThatThrownBy(() -> pool.acquire(first, 64))
        .isInstanceOfAny(CommandFailedException.class, IllegalStateException.class);
    mayEnd.release();
    first.record().settled().synchronize();
    assertThat(pool.trim()).isEqualTo(64);
    assertThat(freed).containsExactly(buffer);
  }

  @Test
  void aCommandThatTheWatchdogHasGivenUpKeepsItsBufferUntilItEnds() {
    Watchdog watchdog = Watchdog.failAfter(Duration.ofSeconds(1)).onStall(stall -> {});
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(options -> options.watchdog(watchdog), 1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = stepped.executor.newQueue("stuck");
    BufferPool<byte[]> pool = poolWithAPendingUseIn(queue);
    stepped.dispatch();
    Batch<String> running = stepped.hardware(0).begin();

    for (int look = 0; look < 3; look++) {
      stepped.oversee(Duration.ofSeconds(1));
      stepped.dispatch();
    }

    assertThat(queue.record().failure()).isPresent();
    assertThat(pool.trim()).isZero();
    running.completed();
    assertThat(pool.trim()).isEqualTo(64);
  }

  @Test
  void soDoesOneThatATimedDeviceHasConsumed() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.TIMED);
    BufferPool<byte[]> pool = poolWithAPendingUseIn(stepped.executor.newQueue("outputs"));
    stepped.dispatch();
    Batch<String> running = stepped.hardware(0).begin();

    running.consumed();

    assertThat(pool.trim()).isZero();
    running.completed();
    assertThat(pool.trim()).isEqualTo(64);
  }

  @Test
  void aReleaseCoversEachQueueThatItNamesAndTheUsesBeforeTheAcquire() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(first, 64);
    Gate gate = rig.hold(second);
    pool.release(List.of(first, second), buffer);
    assertThat(pool.trim()).isZero();

    pool.acquire(first, 64);
    pool.release(executor.newQueue("idle"), buffer);
    assertThat(pool.trim()).isZero();

    gate.open();
    second.synchronize();
    assertThat(pool.trim()).isEqualTo(64);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void withNoBufferAnAcquireBlocksUntilAReleaseItsTimeoutACancelOrTheClose() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(first, 64);
    assertThat(pool.tryAcquire(second, 1)).isEmpty();
    assertThat(pool.tryAcquire(second, 1, Duration.ofMillis(5))).isEmpty();
    assertThatThrownBy(first.submit(() -> pool.acquire(second, 1))::join)
        .hasMessageContaining("use tryAcquire");
    first.reset();

    Call waiting = Call.blocked(() -> pool.acquire(second, 1));
    pool.release(first, buffer);
    waiting.join();

    Call cancelled = Call.blocked(() -> pool.acquire(second, 1));
    Call closed = Call.blocked(() -> pool.acquire(first, 1));
    second.cancel();
    assertThat(cancelled.thrown()).isInstanceOf(CommandFailedException.class);
    pool.close();
    assertThat(closed.thrown()).hasMessageContaining("closed");
  }

  @Test
  void aBlockedAcquireThatThenWaitsForRoomInItsQueueHoldsUpNoOther() throws Exception {
    BufferPool<byte[]> pool = pool(128);
    List<byte[]> buffers = List.of(pool.acquire(first, 64), pool.acquire(first, 64));
    SoftwareQueue<Runnable> full = executor.queue("full").shared().capacity(1).open();
    full.waitFor(Timeline.create("never").at(1));
    Call ahead = Call.blocked(() -> pool.acquire(full, 64));
    Call behind = Call.blocked(() -> pool.acquire(second, 64));
    rig.hold(first);
    pool.release(first, buffers.get(0));
    Rig.until(() -> ahead.isIn("addBy"));

    pool.release(second, buffers.get(1));

    behind.join();
    assertThat(ahead.isDone()).isFalse();
  }

  @Test
  void aBlockedAcquireLearnsOfACancelThoughAResetFollowsAtOnce() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    pool.acquire(first, 64);
    Call blocked = Call.blocked(() -> pool.acquire(second, 64));

    second.cancel();
    second.reset();

    assertThat(blocked.thrown()).isInstanceOf(CommandFailedException.class);
  }

  @Test
  void oneSettledReleaseIsFoundAmongManyThatAreNot() {
    BufferPool<byte[]> pool = pool(64 * 100);
    List<byte[]> buffers = Stream.generate(() -> pool.acquire(first, 64)).limit(100).toList();
    List<Timeline> gates = Stream.generate(() -> Timeline.create("gate")).limit(100).toList();
    List<Event> ends = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      SoftwareQueue<Runnable> queue = executor.newQueue("q");
      queue.waitFor(gates.get(i).at(1));
      pool.release(queue, buffers.get(i));
      ends.add(queue.record());
    }
    gates.get(70).signal(1);
    Rig.until(() -> pool.stats().idleBytes() == 64);

    assertThat(pool.acquire(second, 64)).isSameAs(buffers.get(70));
    assertThat(ends.stream().filter(Event::isComplete)).hasSize(1);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void releasesAgainstSeveralQueuesDoNotPileUp() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    SoftwareQueue<Runnable> deep = executor.queue("deep").capacity(1 << 16).open();
    rig.hold(second);

    for (int i = 0; i < 30_000; i++) {
      byte[] buffer = pool.acquire(deep, 64);
      deep.enqueue(Rig.NO_OP);
      pool.release(List.of(deep, second), buffer);
    }

    assertThat(pool.stats().reusesBehindAWait()).isEqualTo(29_999);
  }

  @Test
  void aLargeRequestWaitsForSmallerBuffersToSettleAndThenFreesThem() throws Exception {
    BufferPool<byte[]> pool = pool(256);
    List<byte[]> small = Stream.generate(() -> pool.acquire(first, 64)).limit(4).toList();
    Gate gate = rig.hold(first);
    small.forEach(buffer -> pool.release(first, buffer));

    Call large = Call.blocked(() -> pool.acquire(second, 192));
    assertThat(freed).isEmpty();
    gate.open();
    large.join();

    assertThat(freed).hasSize(3);
    assertThat(pool.stats().peakBytes()).isEqualTo(256);
  }

  @Test
  void aSmallRequestLeavesALargerPendingBufferToBeFreed() throws Exception {
    BufferPool<byte[]> pool = pool(1024);
    byte[] large = pool.acquire(first, 1024);
    Gate gate = rig.hold(first);
    pool.release(first, large);

    Call twoSmall =
        Call.blocked(() -> Stream.of(64, 64).forEach(size -> pool.acquire(first, size)));
    gate.open();

    twoSmall.join();
    assertThat(pool.stats().allocatedBytes()).isEqualTo(128);
  }

  @Test
  void theBufferOfAStuckCommandHoldsOneFurtherQueueAndNoMore() throws Exception {
    BufferPool<byte[]> pool = pool(128);
    List<byte[]> buffers = List.of(pool.acquire(first, 64), pool.acquire(second, 64));
    rig.hold(first);
    pool.release(first, buffers.get(0));
    byte[] sound = buffers.get(1);
    List<byte[]> handedOut = new ArrayList<>();

    for (int i = 0; i < 10; i++) {
      Gate use = rig.hold(second);
      pool.release(second, sound);
      SoftwareQueue<Runnable> request = executor.newQueue("request", 1);
      handedOut.add(pool.acquire(request, 64));
      pool.release(request, handedOut.get(i));
      use.open();
      second.synchronize();
      Rig.until(() -> pool.stats().idleBytes() == 64);
      sound = pool.acquire(second, 64);
    }

    assertThat(handedOut).filteredOn(buffer -> buffer == buffers.get(0)).hasSize(1);
  }

  @Test
  void trimmingFreesTheLargestIdleBuffersUntilFewEnoughBytesAreLeft() {
    BufferPool<byte[]> pool = pool(1024);
    List<byte[]> buffers =
        Stream.of(64, 128, 256, 512).map(size -> pool.acquire(first, size)).toList();
    buffers.subList(0, 3).forEach(buffer -> pool.release(first, buffer));

    assertThat(pool.trimTo(960)).isZero();
    assertThat(pool.trimTo(600)).isEqualTo(256 + 128);

    assertThat(freed).containsExactly(buffers.get(2), buffers.get(1));
    assertThatIllegalArgumentException().isThrownBy(() -> pool.trimTo(-1));
  }

  @Test
  void smallRequestsThatAlwaysOverlapDoNotStarveALargeOne() throws Exception {
    BufferPool<byte[]> pool = pool(256);
    Optional<byte[]> held = Optional.of(pool.acquire(first, 64));
    Call large = Call.blocked(() -> pool.acquire(second, 256));

    while (!large.isDone()) {
      Optional<byte[]> next = pool.tryAcquire(first, 64, Duration.ofMillis(1));
      held.ifPresent(buffer -> pool.release(first, buffer));
      held = next;
    }

    large.join();
    assertThat(pool.stats().acquiredBytes()).isEqualTo(256);
  }

  @Test
  void aHolderThatPausesForALargeRequestStillGetsItsSecondBuffer() throws Exception {
    BufferPool<byte[]> pool = pool(256);
    byte[] held = pool.acquire(first, 64);
    Call large = Call.blocked(() -> pool.acquire(second, 256));
    for (Optional<byte[]> next = Optional.of(pool.acquire(first, 64));
        next.isPresent();
        next = pool.tryAcquire(first, 64, Duration.ofNanos(1))) {
      pool.release(first, held);
      held = next.get();
    }

    pool.release(first, pool.tryAcquire(first, 64).orElseThrow());
    pool.release(first, pool.acquire(first, 64));

    assertThat(large.isDone()).isFalse();
    pool.release(first, held);
    large.join();
  }

  @Test
  void nobodyPausesForARequestThatALongLivedBufferLeavesNoRoom() {
    BufferPool<byte[]> pool = pool(256);
    pool.acquire(first, 64);
    Call large = Call.blocked(() -> pool.acquire(second, 256));
    Deadline threeDoublings = Deadline.after(Duration.ofMillis(150));

    assertThatNoException()
        .isThrownBy(
            () -> {
              while (!threeDoublings.hasPassed()) {
                pool.release(first, pool.tryAcquire(first, 64, Duration.ofNanos(1)).orElseThrow());
              }
            });

    assertThat(large.isDone()).isFalse();
    pool.close();
  }

  @Test
  void aCallbackIsRefusedAWaitForWhatItsOwnQueueHasReleased() {
    BufferPool<byte[]> pool = pool(1024);
    byte[] large = pool.acquire(first, 1024);

    first.callback(
        () -> {
          pool.release(first, large);
          pool.acquire(first, 64);
        });

    assertThat(Rig.failureOf(first::synchronize).getCause()).hasMessageContaining("use tryAcquire");
  }

  @Test
  void aTryFormPutsTheBufferBackIfTheQueueHasNoRoomForItsWait() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(first, 64);
    rig.hold(first);
    pool.release(first, buffer);
    SoftwareQueue<Runnable> full = executor.queue("full").capacity(1).open();
    full.waitFor(Timeline.create("never").at(1));

    assertThat(pool.tryAcquire(full, 64)).isEmpty();

    assertThat(pool.stats().pendingBytes()).isEqualTo(64);
    assertThat(pool.tryAcquire(first, 64)).containsSame(buffer);
  }

  @Test
  void aScopeReleasesALeaseOnceAllItsQueuesHaveSettled() throws Exception {
    BufferPool<byte[]> pool = pool(64);
    Gate gate;
    try (Scope<Runnable> scope = Scope.open(executor, "request")) {
      scope.own(pool.lease(scope.newQueue(0), 64));
      gate = rig.hold(scope.newQueue(1));
    }
    assertThat(pool.tryAcquire(first, 64)).isEmpty();

    gate.open();

    assertThat(pool.acquire(first, 64)).hasSize(64);
  }

  @Test
  void aCloseFreesEachBufferOnceButOnlyAfterItsLastUse() throws Exception {
    BufferPool<byte[]> pool = pool(1024);
    List<byte[]> buffers = Stream.generate(() -> pool.acquire(first, 64)).limit(3).toList();
    pool.release(first, buffers.get(0));
    Gate gate = rig.hold(first);
    pool.release(first, buffers.get(1));

    pool.close();
    pool.close();
    pool.release(first, buffers.get(2));

    assertThat(freed).containsExactly(buffers.get(0));
    gate.open();
    Rig.until(() -> pool.stats().allocatedBytes() == 0);
    assertThat(freed).containsExactlyInAnyOrderElementsOf(buffers);
  }

  @Test
  void anAllocatorThatIsShortOfMemoryIsGivenTheIdleBuffersFirst() {
    AtomicLong left = new AtomicLong(128);
    BufferPool<byte[]> pool =
        BufferPool.create(
            size -> {
              Objects.checkIndex(size - 1, left.get());
              left.addAndGet(-size);
              return new byte[(int) size];
            },
            buffer -> left.addAndGet(buffer.length),
            1 << 20);
    pool.release(first, pool.acquire(first, 64));

    assertThat(pool.acquire(first, 128)).hasSize(128);
    assertThatThrownBy(() -> pool.acquire(first, 64)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(pool.stats().allocatedBytes()).isEqualTo(128);
  }

  @Test
  void sizeClassesWasteAtMostAnEighth() {
    BufferPool<byte[]> pool = pool(1_000_000);

    assertThat(LongStream.rangeClosed(64, 1_000_000))
        .allMatch(
            bytes ->
                pool.sizeClassOf(bytes) >= bytes && pool.sizeClassOf(bytes) <= bytes + bytes / 8);
    assertThat(LongStream.of(1, 4096, 4097, 999_999).map(pool::sizeClassOf))
        .containsExactly(64L, 4096L, 4608L, 1_000_000L);
  }

  @Test
  void badInputIsRefusedAndChangesNothing() {
    BufferPool<byte[]> pool = pool(100);
    byte[] buffer = pool.acquire(first, 100);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.acquire(first, 101))
        .withMessageContaining("101: use 1 to 100");
    assertThatIllegalArgumentException().isThrownBy(() -> pool.acquire(first, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.release(first, new byte[100]))
        .withMessageContaining("not of this pool");
    assertThatIllegalArgumentException().isThrownBy(() -> pool.release(List.of(), buffer));
    assertThatIllegalArgumentException().isThrownBy(() -> pool(0));
    pool.release(first, buffer);
    assertThatIllegalStateException()
        .isThrownBy(() -> pool.release(first, buffer))
        .withMessageContaining("released already");

    assertThat(pool.stats().idleBytes()).isEqualTo(100);
  }

  @Test
  @Tag(Rig.LENGTHY)
  @Tag(Rig.HOST_ONLY)
  void aHundredThousandPendingReleasesSlowNoAcquire() {
    int count = 100_000;
    BufferPool<byte[]> pool = pool(64L * count);
    Timeline gate = Timeline.create("gate");
    for (int i = 0; i < 2 * count; i++) {
      SoftwareQueue<Runnable> queue = executor.newQueue("q");
      byte[] buffer = pool.acquire(queue, 64);
      queue.waitFor(gate.at(1));
      pool.release(queue, buffer);
    }

    assertThat(pool.stats().reusesBehindAWait()).isEqualTo(count);
  }

  private BufferPool<byte[]> pool(long limit) {
    return BufferPool.create(size -> new byte[(int) size], freed::add, limit);
  }

  private BufferPool<byte[]> poolWithAPendingUseIn(SoftwareQueue<String> queue) {
    BufferPool<byte[]> pool = pool(64);
    byte[] buffer = pool.acquire(queue, 64);
    queue.enqueue("use");
    pool.release(queue, buffer);
    return pool;
  }
}
