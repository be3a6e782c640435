package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Uninterruptibly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedQueueTest {
  private static final int THREADS = 6;

  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(1);

  @ParameterizedTest
  @ValueSource(ints = {3, 4096})
  void eachThreadsOrderIsKeptAndBatchesStayWhole(int capacity) throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(capacity).open();
    List<int[]> ran = new ArrayList<>();
    int each = 600;

    inParallel(
        thread -> {
          for (int i = 0; i < each; i += 3) {
            List<Runnable> three =
                IntStream.range(i, i + 3)
                    .<Runnable>mapToObj(n -> () -> ran.add(new int[] {thread, n}))
                    .toList();
            if (i % 2 == 0) {
              queue.enqueueAll(three);
            } else {
              three.forEach(queue::enqueue);
            }
          }
        });
    queue.synchronize();

    int[] next = new int[THREADS];
    for (int at = 0; at < ran.size(); at++) {
      int thread = ran.get(at)[0];
      assertThat(ran.get(at)[1]).isEqualTo(next[thread]++);
      if (ran.get(at)[1] % 6 == 0) {
        assertThat(ran.get(at + 2)).containsExactly(thread, ran.get(at)[1] + 2);
      }
    }
    assertThat(next).containsOnly(each);
  }

  @Test
  void eachThreadsSynchronizeCoversItsOwnCommand() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();

    inParallel(
        thread -> {
          int[] count = {0};
          for (int i = 1; i <= 200; i++) {
            queue.enqueue(() -> count[0]++);
            Uninterruptibly.await(queue::synchronize);
            assertThat(count[0]).isEqualTo(i);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"close", "cancel", "abort"})
  void everyBlockedProducerIsReleased(String how) throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(1).open();
    rig.hold(queue);
    List<Call> producers =
        Stream.generate(() -> Call.start("producer", () -> queue.enqueue(Rig.NO_OP)))
            .limit(THREADS)
            .toList();
    Rig.until(
        () -> producers.stream().allMatch(call -> LockSupport.getBlocker(call.thread) != null));
    assertThat(queue.tryEnqueue(Rig.NO_OP)).isFalse();
    assertThat(queue.tryEnqueue(Rig.NO_OP, Duration.ofMillis(1))).isFalse();

    switch (how) {
      case "close" -> queue.closeAsync();
      case "cancel" -> queue.cancel();
      default -> executor.abort();
    }

    for (Call producer : producers) {
      assertThat(producer.thrown())
          .isInstanceOf(
              how.equals("cancel") ? CommandFailedException.class : IllegalStateException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBlockedBatchIsNotStarvedBySingleCommands(boolean metered) throws Exception {
    QueueBuilder<Runnable> builder = executor.queue("q").shared().capacity(4);
    SoftwareQueue<Runnable> queue = (metered ? builder.recordLatencies() : builder).open();
    Gate gate = rig.hold(queue);
    Call batch = Call.blocked(() -> queue.enqueueAll(Collections.nCopies(4, rig.step("batch"))));

    Call single = Call.start("single", () -> queue.enqueue(rig.step("single")));
    Rig.until(() -> LockSupport.getBlocker(single.thread) != null);
    gate.open();

    batch.join();
    single.join();
    queue.synchronize();
    assertThat(rig.ran).hasSize(5).endsWith("single");
  }

  @Test
  void anyThreadMayResetItAndThenAllGoOn() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    Timeline timeline = Timeline.create("t");
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("skipped"));
    Event old = queue.record();
    queue.cancel();
    Rig.failureOf(() -> queue.enqueue(Rig.NO_OP));

    Call.start("other", queue::reset).join();
    queue.enqueue(rig.step("new"));

    queue.synchronize();
    Rig.failureOf(old::synchronize);
    assertThat(rig.ran).containsExactly("new");
  }

  @Test
  void abortReturnsCommandsInOrderWhetherOrNotTheDispatcherHasSeenThem() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = stepped.executor.queue("q").shared().maxInFlight(1).open();
    queue.enqueueAll(List.of("begun", "a", "b"));
    stepped.dispatch();
    stepped.hardware(0).begin();
    queue.enqueue("c");
    queue.enqueueAll(List.of("d", "e"));

    assertThat(stepped.executor.abort()).containsExactly("a", "b", "c", "d", "e");
    assertThat(stepped.executor.abort()).isEmpty();
  }

  @Test
  void aBatchOnAnOwnedQueueIsAddedWholeOrNotAtAll() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").capacity(3).open();
    Runnable refused = rig.step("refused");
    Gate gate = rig.hold(queue);
    queue.enqueueAll(List.of());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.enqueueAll(Collections.nCopies(4, refused)))
        .withMessageContainingAll("holds 3", "take 4", "split");
    assertThatNullPointerException()
        .isThrownBy(() -> queue.enqueueAll(Arrays.asList(refused, null)));
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> queue.enqueueAll(Collections.nCopies(3, refused)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    gate.open();
    queue.enqueueAll(Stream.of("a", "b", "c").map(rig::step).toList());

    queue.synchronize();
    assertThat(rig.ran).containsExactly("a", "b", "c");
  }

  @Test
  void theRefusalOfASecondThreadNamesBothRemedies() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.enqueue(Rig.NO_OP);

    assertThat(Call.start("second", () -> queue.callback(Rig.NO_OP)).thrown())
        .hasMessageContainingAll("'second'", "shared()", "handOver()");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aThreadWhoseCommandWasSkippedIsToldOnceThoughAnotherHasReset(boolean bySynchronize)
      throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    queue.waitFor(Timeline.create("t").at(1));
    queue.enqueue(rig.step("skipped"));
    Call.start(
            "other",
            () -> {
              queue.cancel();
              queue.reset();
              queue.enqueue(rig.step("other"));
              queue.synchronize();
            })
        .join();

    Rig.failureOf(bySynchronize ? queue::synchronize : () -> queue.enqueue(rig.step("refused")));

    queue.enqueue(rig.step("accepted"));
    queue.synchronize();
    assertThat(rig.ran).containsExactly("other", "accepted");
  }

  @Test
  void aCallerThatCannotLineUpTakesWhatRoomThereIs() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(4).open();
    Gate gate = rig.gate();
    queue.callback(
        () -> {
          gate.run();
          queue.enqueue(rig.step("from the callback"));
        });
    Call batch = Call.blocked(() -> queue.enqueueAll(Collections.nCopies(4, Rig.NO_OP)));

    assertThat(queue.tryEnqueue(rig.step("tried"))).isTrue();
    gate.open();

    batch.join();
    assertThat(rig.ran).containsExactly("tried", "from the callback");
  }

  @Test
  void aThreadIsToldOfACancelThatCutsIntoItsGrantOnlyLater() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = stepped.executor.queue("q").shared().open();
    SteppedExecutor.fill(queue, 4000);
    stepped.runAll(1);
    queue.enqueueAll(List.of("running", "granted"));
    stepped.dispatch();
    assertThat(stepped.hardware(0).batches.element().next()).isEqualTo("running");

    Call.start(
            "other",
            () -> {
              queue.cancel();
              queue.reset();
            })
        .join();

    Rig.failureOf(() -> queue.enqueue("next"));
    stepped.runAll(1);
    assertThat(queue.stats().skipped()).isOne();
  }

  private static void inParallel(IntConsumer body) throws Exception {
    for (Call call :
        IntStream.range(0, THREADS)
            .mapToObj(i -> Call.start("producer", () -> body.accept(i)))
            .toList()) {
      call.join();
    }
  }

  @Test
  void slotsCountAsFilledBeforeTheDispatcherHasUnpackedThem() {
    SoftwareQueue<String> shared = SteppedExecutor.ofLabels(1).executor.queue("q").shared().open();
    QueueState<?> state = shared.control().state;
    shared.enqueueAll(List.of("packed", "together"));
    shared.enqueue("plain");
    shared.enqueue("plain");

    assertThat(state.isFilled()).isTrue();
    assertThat(state.endPoint().position).isEqualTo(4);
  }

  @Test
  void aThreadIsOwedTheFailureOfItsLaterCommandThoughAnotherHasReset() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> shared = stepped.executor.queue("q").shared().open();
    shared.enqueue("succeeds");
    shared.enqueue("!fails");
    stepped.runAll(1);

    Call.start("other", shared::reset).join();

    assertThat(Rig.failureOf(() -> shared.enqueue("refused"))).hasRootCauseMessage("!fails");
  }

  @Test
  void aThreadWhoseCommandsAllRanIsOwedNothing() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> shared = stepped.executor.queue("q").shared().open();
    shared.enqueue("succeeds");
    Call.start("other", () -> shared.enqueue("!fails")).join();
    stepped.runAll(1);

    Call.start("other", shared::reset).join();

    assertThat(shared.tryEnqueue("accepted")).isTrue();
  }
}
