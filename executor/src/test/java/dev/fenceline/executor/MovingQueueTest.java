package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.cuda.CudaLikeDevice;
import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queues that run on any hardware queue. */
@Tag(Rig.HOST_ONLY)
class MovingQueueTest {
  private static final long SLOW = 1_000_000;

  @RegisterExtension final Rig rig = new Rig();

  private int plain;

  @Test
  void itsCommandsKeepTheirOrderAndSeeEachOtherAsItMoves() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(2);
    SoftwareQueue<Runnable> queue = moving(stepped.executor, "moving");
    List<Integer> threads = new ArrayList<>();
    int[] current = {0};
    for (int i = 0; i < 10; i++) {
      queue.enqueue(rig.step("step " + i));
      queue.enqueue(() -> threads.add(current[0]));
      current[0] = i % 2;
      stepped.step(current[0]);
      stepped.step(current[0]);
    }

    assertThat(threads).containsExactly(0, 1, 0, 1, 0, 1, 0, 1, 0, 1);
    assertThat(rig.ran).isEqualTo(IntStream.range(0, 10).mapToObj(i -> "step " + i).toList());
  }

  @Test
  void manyQueuesOnRealThreadsLoseNothingAndNeverOverlap() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(3);
    int[] counts = new int[8];
    List<SoftwareQueue<Runnable>> queues =
        IntStream.range(0, counts.length).mapToObj(i -> moving(executor, "q" + i)).toList();
    for (int round = 0; round < 20_000; round++) {
      for (int i = 0; i < counts.length; i++) {
        int index = i;
        int expected = round;
        queues.get(i).enqueue(() -> counts[index] += counts[index] == expected ? 1 : 0);
      }
    }
    executor.synchronize();

    assertThat(counts).containsOnly(20_000);
    assertThat(executor.totals().finished()).isEqualTo(160_000);
  }

  @Test
  void aStuckCommandHoldsUpOnlyItsOwnQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> stuck = moving(executor, "stuck");
    Gate gate = rig.hold(stuck);
    stuck.enqueue(rig.step("behind"));

    for (int i = 0; i < 100; i++) {
      SoftwareQueue<Runnable> other = moving(executor, "other");
      other.enqueue(() -> plain++);
      other.close();
    }

    assertThat(plain).isEqualTo(100);
    assertThat(rig.ran).isEmpty();
    gate.open();
    stuck.synchronize();
    assertThat(rig.ran).containsExactly("behind");
  }

  @Test
  void itLeavesItsLastThreadWhenAPinnedCommandIsStuckThere() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = moving(executor, "moving");
    List<Thread> seen = new ArrayList<>();
    for (int hardwareQueue = 0; hardwareQueue < 2; hardwareQueue++) {
      Gate gate = rig.hold(executor.newQueue("pinned", hardwareQueue));
      seen.add(SoftwareQueue.supplyAsync(queue, Thread::currentThread).join());
      gate.open();
    }

    assertThat(seen).doesNotHaveDuplicates();
  }

  @Test
  void aPinnedQueueMakesWayForItWithinTwentyMicroseconds() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    SoftwareQueue<Runnable> queue = moving(stepped.executor, "moving");
    SoftwareQueue<Runnable> pinned = stepped.executor.newQueue("pinned");
    stepped.runDry();
    pinned.enqueue(() -> queue.enqueue(rig.step("moving")));
    for (int i = 0; i < 200; i++) {
      pinned.enqueue(
          () -> {
            rig.ran.add("pinned");
            stepped.advance(1_000);
          });
    }

    stepped.runDry();

    assertThat(rig.ran.indexOf("moving")).isBetween(0, 20);
  }

  @Test
  void itPrefersItsLastThread() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(3);
    SoftwareQueue<Runnable> queue = moving(stepped.executor, "moving");
    queue.enqueue(Rig.NO_OP);
    stepped.step(2);
    stepped.answerSignals();

    queue.enqueue(Rig.NO_OP);

    assertThat(IntStream.range(0, 3).filter(i -> stepped.runner(i).takeWakeUp()))
        .containsExactly(2);
  }

  /**
   * A waiter runs under the token, and here plays the device's thread in both rounds of a tidying.
   */
  @Test
  void aThreadThatFindsItsTokenTakenIsWokenAlsoIfThatGoesToAWorker() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    SoftwareQueue<Runnable> queue = moving(stepped.executor, "moving");
    List<Timeline> gates = List.of(Timeline.create("first"), Timeline.create("second"));
    for (Timeline gate : gates) {
      SoftwareQueue<Runnable> pinned = stepped.executor.newQueue("pinned");
      pinned.waitFor(gate.at(1));
      pinned
          .control()
          .record()
          .whenSettled(
              () -> {
                stepped.dispatch(0);
                gates.get(1).signal(1);
              });
    }
    stepped.runDry();
    queue.enqueue(rig.step("moving"));

    gates.get(0).signal(1);
    stepped.runDry();

    assertThat(rig.ran).containsExactly("moving");
  }

  @Test
  void twoHotQueuesUseTwoThreads() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    CyclicBarrier both = new CyclicBarrier(2);
    List<CompletableFuture<Integer>> meetings = new ArrayList<>();
    List<SoftwareQueue<Runnable>> queues = List.of(moving(executor, "a"), moving(executor, "b"));
    for (int i = 0; i < 200; i++) {
      queues.forEach(queue -> meetings.add(SoftwareQueue.supplyAsync(queue, both::await)));
    }

    assertThat(meetings.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(200);
  }

  @Test
  void anEventCompletesThoughTheVeryNextCommandNeverEnds() throws Exception {
    SoftwareQueue<Runnable> queue = moving(rig.start(2), "moving");
    Timeline start = Timeline.create("start");
    queue.waitFor(start.at(1));
    queue.enqueue(rig.step("first"));
    Event first = queue.record();
    queue.enqueue(rig.gate());
    start.signal(1);

    first.synchronize();

    assertThat(rig.ran).containsExactly("first");
  }

  @Test
  void itTakesTurnsWithPinnedQueuesWhateverTheyFence() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    SoftwareQueue<Runnable> pinned = stepped.executor.newQueue("pinned");
    fill(stepped, pinned, 10);
    pinned.fence();
    SoftwareQueue<Runnable> queue = moving(stepped.executor, "moving");
    fill(stepped, queue, 10);
    queue.fence();

    stepped.runDry();

    assertThat(Collections.frequency(rig.ran.subList(0, 10), "moving")).isEqualTo(5);
    assertThat(rig.ran).hasSize(20);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void priorityHoldsAgainstPinnedAndMovingQueues(boolean highMoves) {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    QueueBuilder<Runnable> high = stepped.executor.queue("high").priority(Priority.HIGH);
    fill(stepped, moving(stepped.executor, "normal"), 100);
    fill(stepped, (highMoves ? high.anyHardwareQueue() : high).open(), 100);

    stepped.runDry();

    assertThat(Collections.frequency(rig.ran.subList(0, 90), "normal")).isEqualTo(10);
  }

  @Test
  void itKeepsOffAnExclusiveQueuesThreadUntilThatCloses() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> exclusive =
        executor.queue("exclusive").hardwareQueue(0).exclusive().open();
    Thread reserved = SoftwareQueue.supplyAsync(exclusive, Thread::currentThread).join();
    SoftwareQueue<Runnable> queue = moving(executor, "moving");
    Gate gate = rig.hold(executor.newQueue("pinned", 1));
    CompletableFuture<Thread> where = SoftwareQueue.supplyAsync(queue, Thread::currentThread);

    SoftwareQueue.supplyAsync(exclusive, Thread::currentThread).join();
    assertThat(where).isNotDone();
    exclusive.close();

    assertThat(where.join()).isSameAs(reserved);
    gate.open();
  }

  @Test
  void noOrderOfOpeningLeavesItWithoutAThread() {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = moving(executor, "moving");
    assertThatIllegalStateException()
        .isThrownBy(executor.queue("only").exclusive()::open)
        .withMessageContaining("the last one left");
    queue.close();
    executor.queue("only").exclusive().open();

    assertThatIllegalStateException()
        .isThrownBy(() -> moving(executor, "late"))
        .withMessageContaining("queue 'late' has no thread to run on");
    assertThatIllegalStateException()
        .isThrownBy(() -> KeyedExecutor.create(executor))
        .withMessageContaining("has no thread to run on");
    assertThatIllegalStateException()
        .isThrownBy(executor.queue("both").exclusive().anyHardwareQueue()::open)
        .withMessageContaining("drop one of the two");
  }

  @Test
  void aDriverRefusesAndSaysWhy() {
    WorkExecutor<Runnable> executor = rig.build(rig.builder(new CudaLikeDevice(2)));

    assertThatThrownBy(executor.queue("q")::anyHardwareQueue)
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContainingAll("queue 'q'", "takes work ahead");
    assertThatThrownBy(() -> KeyedExecutor.create(executor))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("use a host device");
  }

  @Test
  void itSaysThatItHasNoHardwareQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = executor.queue("q").hardwareQueue(1).anyHardwareQueue().open();
    queue.recordTimed().synchronize();

    assertThat(List.of(queue.hardwareQueue(), queue.stats().hardwareQueue())).containsOnly(-1);
    assertThat(List.of(queue.toString(), executor.dump()))
        .allMatch(text -> text.contains("on any hardware queue"));
  }

  @Test
  void failuresCancelsAndAnAbortWorkAsOnAnyQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = moving(executor, "moving");
    Exception cause = new Exception("boom");
    queue.enqueue(Rig.throwing(cause));
    assertThat(Rig.failureOf(queue::synchronize)).hasCause(cause);
    queue.reset();
    Gate gate = rig.hold(queue);
    Runnable unstarted = rig.step("unstarted");
    queue.enqueue(unstarted);
    Event end = queue.record();

    assertThat(executor.abort()).containsExactly(unstarted);
    assertThat(end.failure()).isPresent();
    gate.open();
    end.settled().synchronize();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void theWatchdogBlamesTheRunningCommandAndNotThoseThatWaitForAThread() throws Exception {
    List<StallException> stalls = new ArrayList<>();
    Duration deadline = Duration.ofSeconds(1);
    SteppedExecutor<Runnable> stepped =
        SteppedExecutor.ofHost(
            options -> options.watchdog(Watchdog.reportAfter(deadline).onStall(stalls::add)), 1);
    moving(stepped.executor, "slow")
        .enqueue(
            () -> {
              moving(stepped.executor, "next").enqueue(Rig.NO_OP);
              stepped.executor.newQueue("pinned").enqueue(Rig.NO_OP);
              stepped.oversee(Duration.ZERO);
              stepped.oversee(deadline);
            });

    stepped.runDry();

    assertThat(stalls)
        .singleElement()
        .matches(
            stall ->
                stall.kind() == StallException.Kind.LONG_COMMAND
                    && stall.queueName().equals("slow"));
  }

  @Test
  void aTraceShowsEachCommandOnTheHardwareQueueThatRanIt() throws Exception {
    Trace trace = Trace.withCapacity(10_000);
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(options -> options.trace(trace), 3);
    SoftwareQueue<Runnable> queue = moving(stepped.executor, "moving");
    for (int hardwareQueue : List.of(2, 0, 2)) {
      queue.enqueue(Rig.NO_OP);
      stepped.step(hardwareQueue);
    }

    Picture picture = new Picture(trace);

    assertThat(picture.in("hardware queue 2"))
        .extracting(shape -> shape.detail("position"))
        .containsExactly("0", "2");
    assertThat(picture.in("hardware queue 0"))
        .extracting(shape -> shape.detail("position"))
        .containsExactly("1");
  }

  @Test
  void aQueueThatIsDroppedWithItsWorkDoneIsLetGo() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = moving(executor, "dropped");
    queue.enqueue(Rig.NO_OP);
    queue.synchronize();
    WeakReference<Object> state = new WeakReference<>(queue.control());
    queue = null;

    Rig.untilCollected(state);

    assertThat(executor.stats()).isEmpty();
  }

  private void fill(SteppedExecutor<Runnable> stepped, SoftwareQueue<Runnable> queue, int count) {
    for (int i = 0; i < count; i++) {
      queue.enqueue(
          () -> {
            rig.ran.add(queue.name());
            stepped.advance(SLOW);
          });
    }
  }

  private static SoftwareQueue<Runnable> moving(WorkExecutor<Runnable> executor, String name) {
    return executor.queue(name).anyHardwareQueue().open();
  }
}
