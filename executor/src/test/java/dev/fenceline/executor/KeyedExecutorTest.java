package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.keyed.KeyedExecutorBuilder;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.LogRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Order, fairness, failures and futures of a keyed executor. */
@Tag(Rig.HOST_ONLY)
class KeyedExecutorTest {
  @RegisterExtension final Rig rig = new Rig();

  private final Exception cause = new Exception("boom");

  @ParameterizedTest
  @CsvSource({"1, 65536", "7, 65536", "5000, 65536", "7, 8", "5000, 64"})
  void eachKeysTasksRunOnceInEachProducersOrderAndNeverOverlap(int keys, int capacity)
      throws Exception {
    int producers = 3;
    int each = capacity < 100 ? 5_000 : 100_000;
    KeyedExecutor<Integer> keyed = KeyedExecutor.builder(rig.start(3)).capacity(capacity).build();
    int[][] last = new int[keys][producers];
    int[] inOrder = new int[keys];
    List<Call> calls = new ArrayList<>();
    for (int p = 0; p < producers; p++) {
      int producer = p;
      calls.add(
          Call.start(
              "producer",
              () -> {
                SplittableRandom random = new SplittableRandom(producer);
                for (int i = 1; i <= each; i++) {
                  int key = random.nextInt(keys);
                  int serial = i;
                  keyed.execute(
                      key,
                      () -> {
                        inOrder[key] += last[key][producer] < serial ? 1 : 0;
                        last[key][producer] = serial;
                      });
                }
              }));
    }
    for (Call call : calls) {
      call.join();
    }
    keyed.close();

    assertThat(IntStream.of(inOrder).sum()).isEqualTo(producers * each);
    assertThat(keyed.stats())
        .matches(stats -> stats.finished() == (long) producers * each && stats.busyKeys() == 0);
  }

  @Test
  void anyTwoKeysRunInParallel() {
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(rig.start(2));
    CyclicBarrier both = new CyclicBarrier(2);

    for (int other = 1; other < 200; other++) {
      CompletableFuture<Integer> first = keyed.submit(0, both::await);
      assertThat(keyed.submit(other, both::await).join() + first.join()).isOne();
    }
  }

  @Test
  void aStuckTaskHoldsUpNoOtherKeyThatWasHandedOutWithIt() throws Exception {
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(rig.start(2));
    for (int round = 0; round < 50; round++) {
      CountDownLatch others = new CountDownLatch(2 * 999);
      Gate gate = rig.gate();
      for (int key = 0; key < 2000; key++) {
        keyed.execute(
            key % 1000,
            key == 500 + round
                ? gate
                : key == 1500 + round ? rig.step("behind") : others::countDown);
      }

      others.await();
      assertThat(rig.ran).hasSize(round);
      gate.open();
      keyed.recordAll().synchronize();
    }
  }

  @Test
  void aBusyThreadTakesTheKeysOfAStuckOnesBatch() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(2);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    IntStream.range(0, 200).forEach(key -> keyed.execute("warm", Rig.NO_OP));
    stepped.step(0);
    keyed.execute(
        "stuck",
        () -> {
          IntStream.range(0, 50)
              .forEach(i -> keyed.execute("hot", timed(stepped, "hot", 1_000_000)));
          while (rig.ran.size() < 55) {
            stepped.runner(1).step();
          }
        });
    IntStream.range(0, 5).forEach(key -> keyed.execute(key, rig.step("cold")));

    stepped.step(0);

    assertThat(rig.ran.lastIndexOf("cold")).isLessThan(10);
  }

  @Test
  void hotKeysGetEqualTimeHoweverLongTheirTasksAre() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<String> keyed = KeyedExecutor.create(stepped.executor);
    IntStream.range(0, 100).forEach(i -> keyed.execute("long", timed(stepped, "long", 2_000_000)));
    IntStream.range(0, 4000).forEach(i -> keyed.execute("short", timed(stepped, "short", 20_000)));

    stepped.runDry();

    List<String> whileBothRan = rig.ran.subList(0, rig.ran.lastIndexOf("short"));
    assertThat(Collections.frequency(whileBothRan, "long")).isBetween(40, 46);
  }

  @Test
  void aColdKeyAndAPinnedQueueWaitForOneTaskThoughTheHotKeysHaveJustTurnedSlow() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    SoftwareQueue<Runnable> pinned = stepped.executor.newQueue("pinned");
    IntStream.range(0, 20_000).forEach(i -> keyed.execute(i % 20, Rig.NO_OP));
    IntStream.range(0, 2000).forEach(i -> keyed.execute(i % 20, timed(stepped, "hot", 2_000_000)));
    keyed.execute(0, Rig.NO_OP);
    while (rig.ran.size() < 3) {
      stepped.runner(0).step();
    }

    keyed.execute("cold", rig.step("cold"));
    pinned.enqueue(rig.step("pinned"));
    stepped.runDry();

    assertThat(List.of(rig.ran.indexOf("cold"), rig.ran.indexOf("pinned")))
        .allMatch(index -> index <= 5);
  }

  @Test
  void aTaskThatMeetsAPauseDoesNotPutItsKeyFarBehindAllOthers() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    keyed.execute("paused", timed(stepped, "paused", 50_000_000));
    keyed.execute("paused", rig.step("next"));
    IntStream.range(0, 5000).forEach(i -> keyed.execute(i % 10, timed(stepped, "other", 100_000)));

    stepped.runDry();

    assertThat(rig.ran.indexOf("next")).isLessThan(40);
  }

  @Test
  void aHotKeyWithLongTasksLeavesNewKeysHalfTheTime() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    IntStream.range(0, 100).forEach(i -> keyed.execute("hot", timed(stepped, "hot", 50_000_000)));
    IntStream.range(0, 250).forEach(key -> keyed.execute(key, timed(stepped, "new", 2_000_000)));

    stepped.runDry();

    assertThat(rig.ran.lastIndexOf("new")).isBetween(258, 262);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void twoMillionKeysThatHaveGoneIdleKeepLessThanAByteEach() throws Exception {
    int count = 2_000_000;
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(rig.start(2));
    LongAdder ran = new LongAdder();
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    long before = memory.getHeapMemoryUsage().getUsed();

    IntStream.range(0, count).forEach(key -> keyed.execute(key, ran::increment));
    keyed.recordAll().synchronize();

    assertThat(ran.sum()).isEqualTo(count);
    Rig.until(
        () -> {
          memory.gc();
          return memory.getHeapMemoryUsage().getUsed() - before < count;
        });
    assertThat(keyed.pending(0)).isZero();
  }

  @Test
  @Tag(Rig.LENGTHY)
  void thirtyThousandKeysMeetAtABarrier() throws Exception {
    KeyedExecutor<Integer> keyed = KeyedExecutor.builder(rig.start(2)).capacity(1 << 18).build();
    Timeline start = Timeline.create("start");
    int count = 30_000;
    AtomicInteger arrived = new AtomicInteger();
    AtomicInteger passed = new AtomicInteger();
    for (int key = 0; key < count; key++) {
      keyed.waitFor(key, start.at(key + 1L));
      keyed.execute(key, arrived::incrementAndGet);
    }
    Event all = keyed.recordAll();
    for (int key = 0; key < count; key++) {
      keyed.waitFor(-1 - key, all);
      keyed.execute(-1 - key, () -> passed.addAndGet(arrived.get() == count ? 1 : 0));
    }

    for (int key = 0; key < count; key++) {
      start.signal(key + 1L);
      keyed.record(key).synchronize();
    }
    keyed.close();

    assertThat(passed).hasValue(count);
  }

  @Test
  void aStreamOfNewKeysLeavesAHotKeyHalfTheTime() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
    IntStream.range(0, 100).forEach(i -> keyed.execute("hot", timed(stepped, "hot", 200_000)));
    IntStream.range(0, 5000).forEach(key -> keyed.execute(key, timed(stepped, "new", 20_000)));

    stepped.runDry();

    assertThat(rig.ran.lastIndexOf("hot")).isBetween(1000, 1200);
  }

  @Test
  void anIdleKeyKeepsNeitherItselfNorItsTask() throws Exception {
    KeyedExecutor<Object> keyed = KeyedExecutor.create(rig.start(2));
    Object key = new Object();
    Runnable task = rig.step("task");
    keyed.waitFor(key, Event.allOf());
    CompletableFuture<Integer> kept = keyed.submit(key, () -> 1);
    keyed.execute(key, task);
    keyed.record(key).synchronize();
    List<WeakReference<Object>> references =
        List.of(new WeakReference<>(key), new WeakReference<>(task));
    key = null;
    task = null;

    references.forEach(Rig::untilCollected);

    assertThat(kept.join()).isOne();
  }

  @Test
  void aKeyedExecutorThatIsDroppedWithItsWorkDoneIsLetGo() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(executor);
    keyed.submit(1, () -> 1).join();
    keyed = null;

    Rig.until(
        () -> {
          System.gc();
          return !executor.dump().contains("keyed");
        });

    assertThat(executor.totals().finished()).isOne();
  }

  @Test
  void aTaskThatThrowsIsLoggedAndCountedAndItsKeyGoesOn() throws Exception {
    List<CommandFailedException> heard = new CopyOnWriteArrayList<>();
    WorkExecutor<Runnable> executor =
        rig.build(rig.builder(HostDevice.withQueues(2)).failureListener(heard::add));
    KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
    keyed.execute("a\nb", Rig.throwing(cause));
    keyed.execute("a\nb", rig.step("next"));

    keyed.record("a\nb").synchronize();

    assertThat(rig.ran).containsExactly("next");
    assertThat(rig.log)
        .singleElement()
        .matches(record -> cause.equals(record.getThrown()))
        .extracting(LogRecord::getMessage)
        .isEqualTo("key 'a\\u000ab' of keyed executor 'keyed' had a task fail");
    assertThat(heard).singleElement().matches(failure -> failure.queueName().equals("a\nb"));
    assertThat(List.of(keyed.stats().failed(), executor.totals().failed())).containsOnly(1L);
    executor.close();
  }

  @Test
  void aFutureGetsTheValueOrTheFailureInOrderAndOffTheDevicesThreads() {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(2));
    Gate gate = rig.gate();
    keyed.execute("k", gate);
    CompletableFuture<Object> failed =
        keyed.submit(
            "k",
            () -> {
              throw cause;
            });
    List<CompletableFuture<Integer>> values =
        IntStream.range(0, 1000).mapToObj(i -> keyed.submit("k", () -> i)).toList();
    CompletableFuture<Boolean> blocking =
        values
            .get(0)
            .thenApply(
                first ->
                    values.get(999).join() == 999 && !rig.threads.contains(Thread.currentThread()));
    CompletableFuture<Boolean> inOrder =
        values.get(999).thenApply(last -> values.stream().allMatch(Future::isDone));
    gate.open();

    assertThat(List.of(blocking.join(), inOrder.join())).containsOnly(true);
    assertThatThrownBy(failed::join).hasCause(cause);
    assertThat(rig.log).isEmpty();
  }

  @Test
  void cancellingAFutureSkipsThatTaskAloneAndHidesNoFailure() throws Exception {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(2));
    Gate gate = rig.gate();
    CompletableFuture<Object> running =
        keyed.submit(
            "k",
            () -> {
              gate.run();
              throw cause;
            });
    CompletableFuture<Boolean> unbegun = keyed.submit("k", () -> rig.ran.add("cancelled"));
    keyed.execute("k", rig.step("next"));
    gate.awaitEntered();
    Event settled = Event.from(running).settled();
    running.cancel(false);
    unbegun.cancel(false);
    assertThat(settled.isComplete()).isFalse();
    gate.open();

    keyed.record("k").synchronize();

    assertThat(rig.ran).containsExactly("next");
    assertThat(settled.isComplete()).isTrue();
    assertThat(keyed.stats().skipped()).isOne();
    Rig.until(() -> rig.log.stream().anyMatch(record -> cause.equals(record.getThrown())));
  }

  @Test
  void theOptionStopsAKeyUntilItIsReset() throws Exception {
    KeyedExecutor<String> keyed = KeyedExecutor.builder(rig.start(2)).stopKeyOnFailure().build();
    Gate gate = rig.gate();
    keyed.execute("k", gate);
    Event before = keyed.record("k");
    keyed.execute("k", Rig.throwing(cause));
    CompletableFuture<Boolean> skipped = keyed.submit("k", () -> rig.ran.add("skipped"));
    gate.open();

    assertThatThrownBy(skipped::join)
        .hasCauseInstanceOf(CommandFailedException.class)
        .hasRootCause(cause);
    assertThat(Rig.failureOf(() -> keyed.execute("k", Rig.NO_OP)))
        .hasMessage("key 'k' had a task fail");
    assertThat(keyed.submit("k", () -> 1)).isCompletedExceptionally();
    assertThatThrownBy(() -> keyed.executorFor("k").execute(Rig.NO_OP))
        .isInstanceOf(RejectedExecutionException.class);
    Event failed = keyed.record("k");
    Rig.failureOf(failed::synchronize);
    before.synchronize();
    assertThat(keyed.submit("other", () -> 2).join()).isEqualTo(2);
    assertThat(keyed.stoppedKeys()).containsExactly("k");

    assertThat(keyed.reset("k").orElseThrow()).hasCause(cause);

    assertThat(keyed.submit("k", () -> 3).join()).isEqualTo(3);
    assertThat(keyed.reset("k")).isEmpty();
    assertThat(failed.failure()).isPresent();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aCancelDropsWhatHasNotBegunAndTheKeyGoesOn() throws Exception {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(2));
    Gate gate = rig.gate();
    keyed.execute("k", gate);
    Event ofRunning = keyed.record("k");
    CompletableFuture<Boolean> submitted = keyed.submit("k", () -> rig.ran.add("submitted"));
    CompletableFuture<Void> async =
        CompletableFuture.runAsync(rig.step("async"), keyed.executorFor("k"));
    FutureTask<Boolean> plain = new FutureTask<>(() -> rig.ran.add("plain"));
    keyed.execute("k", plain);
    Event ofDropped = keyed.record("k");
    gate.awaitEntered();

    assertThat(keyed.cancel("k")).isEqualTo(3);

    Rig.until(() -> submitted.isCancelled() && async.isCancelled() && plain.isCancelled());
    keyed.execute("k", rig.step("later"));
    assertThat(ofDropped.isComplete()).isFalse();
    assertThat(keyed.pending("k")).isEqualTo(2);
    gate.open();
    keyed.record("k").synchronize();
    ofRunning.synchronize();
    assertThat(ofDropped.failure().orElseThrow()).hasMessage("key 'k' was cancelled");
    assertThat(rig.ran).containsExactly("later");
    assertThat(keyed.cancel("k")).isZero();
  }

  @Test
  void aTasksInterruptDoesNotReachTheNext() {
    KeyedExecutor<String> keyed = KeyedExecutor.create(rig.start(1));
    for (int i = 0; i < 100; i++) {
      keyed.execute("k", () -> Thread.currentThread().interrupt());
      assertThat(keyed.submit("k", Thread::interrupted).join()).isFalse();
    }
  }

  @Test
  void theDecoratorWrapsEachTaskAtItsCall() {
    ThreadLocal<String> context = new ThreadLocal<>();
    KeyedExecutor<String> keyed =
        KeyedExecutor.create(
            rig.build(
                rig.builder(HostDevice.withQueues(1))
                    .taskDecorator(
                        task -> {
                          String captured = context.get();
                          return () -> {
                            context.set(captured);
                            task.run();
                          };
                        })));
    context.set("request");

    assertThat(keyed.submit("k", context::get).join()).isEqualTo("request");
  }

  @Test
  void aKeyThatCannotBeComparedOrNamedFailsOnlyItsOwnTask() {
    KeyedExecutor<Object> keyed = KeyedExecutor.create(rig.start(1));
    Object broken =
        new Object() {
          @Override
          public int hashCode() {
            throw new ArithmeticException("hashCode");
          }

          @Override
          public boolean equals(Object other) {
            return false;
          }
        };
    Object nameless =
        new Object() {
          @Override
          public String toString() {
            return broken.toString();
          }
        };

    CompletableFuture<Integer> future = keyed.submit(broken, () -> 1);
    keyed.execute(nameless, Rig.throwing(cause));

    assertThatThrownBy(future::join).hasCauseInstanceOf(ArithmeticException.class);
    assertThat(keyed.submit(nameless, () -> 2).join()).isEqualTo(2);
    assertThat(rig.log)
        .singleElement()
        .matches(record -> record.getMessage().contains(nameless.getClass().getName()));
  }

  @Test
  void badInputIsRefusedWithItsValue() {
    KeyedExecutorBuilder options = KeyedExecutor.builder(rig.start(1)).name("n");
    KeyedExecutor<String> keyed = options.build();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> options.capacity(1))
        .withMessage("keyed executor 'n' cannot have capacity 1: use 2 to 16777216");
    assertThatIllegalArgumentException().isThrownBy(() -> options.keyCapacity(0));
    assertThatIllegalArgumentException()
        .isThrownBy(options.capacity(8).keyCapacity(8)::build)
        .withMessage("keyed executor 'n' cannot have keyCapacity 8: use 1 to 7");
    assertThatNullPointerException()
        .isThrownBy(() -> keyed.execute(null, Rig.NO_OP))
        .withMessage("key is null");
    assertThatNullPointerException()
        .isThrownBy(() -> keyed.execute("k", null))
        .withMessage("task is null");
    assertThatNullPointerException()
        .isThrownBy(() -> keyed.waitFor("k", null))
        .withMessage("event is null");
    assertThat(keyed.stats().accepted()).isZero();
  }

  private Runnable timed(SteppedExecutor<Runnable> stepped, String label, long nanos) {
    return () -> {
      rig.ran.add(label);
      stepped.advance(nanos);
    };
  }
}
