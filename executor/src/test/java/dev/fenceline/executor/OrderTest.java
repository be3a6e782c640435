package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrderTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 100, 4096})
  void eachQueueRunsItsCommandsOnceAndInOrder(int capacity) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    List<Call> producers = new ArrayList<>();
    for (int p = 0; p < 4; p++) {
      SoftwareQueue<Runnable> queue = executor.queue("q" + p).capacity(capacity).open();
      producers.add(Call.start("producer", () -> produceAndCheck(queue, 5_000)));
    }
    for (Call producer : producers) {
      assertThat(producer.thrown()).isNull();
    }
  }

  private static void produceAndCheck(SoftwareQueue<Runnable> queue, int count) throws Exception {
    List<Integer> seen = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int value = i;
      queue.enqueue(() -> seen.add(value));
    }
    queue.synchronize();
    assertThat(seen).isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, false", "1, true"})
  void plainWritesTravelAlongAChainOfWaits(int hardwareQueue, boolean exclusive) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    QueueBuilder<Runnable> first = executor.queue("ping").hardwareQueue(0);
    QueueBuilder<Runnable> second = executor.queue("pong").hardwareQueue(hardwareQueue);
    List<SoftwareQueue<Runnable>> queues =
        Stream.of(first, second).map(b -> (exclusive ? b.exclusive() : b).open()).toList();
    List<Integer> seen = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      int value = i;
      queues.get(i % 2).waitFor(queues.get(1 - i % 2).record());
      queues.get(i % 2).enqueue(() -> seen.add(value));
    }
    executor.synchronize();
    assertThat(seen).isEqualTo(IntStream.range(0, 10_000).boxed().toList());
  }

  @Test
  void handOverKeepsOrderAndMovesOwnership() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    queue.enqueue(rig.step("first"));
    queue.handOver();
    Gate alive = rig.gate();
    Call.start(
        "heir",
        () -> {
          queue.enqueue(rig.step("second"));
          alive.run();
        });
    alive.awaitEntered();
    queue.synchronize();

    assertThat(rig.ran).containsExactly("first", "second");
    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue(Rig.NO_OP));
    assertThatIllegalStateException().isThrownBy(queue::handOver);
  }

  @Test
  void aQueueWaitsForAnEventOfAnotherExecutor() throws Exception {
    SoftwareQueue<Runnable> source = rig.start(1).newQueue("source");
    SoftwareQueue<Runnable> target = rig.start(1).queue("target").exclusive().open();
    Gate gate = rig.hold(source);
    source.enqueue(rig.step("source"));
    target.waitFor(source.record());
    target.enqueue(rig.step("target"));
    Call waiter = Call.blocked(target::synchronize);

    gate.open();
    waiter.join();
    assertThat(rig.ran).containsExactly("source", "target");
  }

  @Test
  void aQueueWhoseOwnerHasEndedPassesToTheNextThreadThatAdds() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    for (String name : List.of("first", "second")) {
      Call owner =
          Call.start(name, () -> IntStream.range(0, 3).forEach(i -> queue.enqueue(rig.step(name))));
      owner.join();
      owner.thread.join();
    }

    queue.enqueue(rig.step("third"));
    queue.synchronize();

    assertThat(rig.ran)
        .containsExactly("first", "first", "first", "second", "second", "second", "third");
    assertThat(Call.start("fourth", () -> queue.enqueue(Rig.NO_OP)).thrown())
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aResetOfAQueueWhoseOwnerHasEndedClearsItsFailureForGood() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    Call owner = Call.start("owner", () -> queue.enqueue(Rig.NO_OP));
    owner.thread.join();
    queue.cancel();

    assertThat(queue.reset()).isPresent();
    queue.enqueue(rig.step("fresh"));

    queue.synchronize();
    assertThat(rig.ran).containsExactly("fresh");
  }

  @Test
  void aQueueThatIsMeasuredCanBeHandedOverToo() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("q").recordLatencies().open();
    queue.enqueue(rig.step("first"));

    queue.handOver();
    Call.start("second", () -> queue.enqueue(rig.step("second"))).join();

    queue.synchronize();
    assertThat(rig.ran).containsExactly("first", "second");
  }

  @Test
  void aThreadThatAddsAgainAfterItsHandOverOwnsTheQueueAgain() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    queue.enqueue(Rig.NO_OP);
    queue.handOver();

    queue.enqueue(Rig.NO_OP);

    assertThat(Call.start("other", () -> queue.enqueue(Rig.NO_OP)).thrown())
        .isInstanceOf(IllegalStateException.class);
  }
}
