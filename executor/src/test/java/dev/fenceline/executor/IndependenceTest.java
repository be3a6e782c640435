package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the caller blocks, and a held queue holds no other. */
class IndependenceTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aWaitOnOneHardwareQueueLeavesTheOtherFree() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> a = executor.newQueue("A", 0);
    SoftwareQueue<Runnable> b = executor.newQueue("B", 1);
    Gate gate = rig.hold(a);
    Call waiter = Call.blocked(a.record()::synchronize);

    Stream.of("b1", "b2", "b3").map(rig::step).forEach(b::enqueue);
    b.synchronize();

    assertThat(rig.ran).containsExactly("b1", "b2", "b3");
    assertThat(waiter.isDone()).isFalse();
    gate.open();
    waiter.join();
  }

  @Test
  void aWaiterDoesNotBlockTheOwnerOfTheSameQueue() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    Gate gate = rig.hold(queue);
    Call waiter = Call.blocked(queue::synchronize);

    Gate later = rig.gate();
    queue.enqueue(later);
    gate.open();

    assertThat(waiter.thrown()).isNull();
    later.awaitEntered();
  }

  @Test
  void anEventCompletesThoughTheVeryNextCommandNeverEnds() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    Gate gate = rig.hold(queue); // So that all of what follows is there to be batched together.
    IntStream.range(0, 3000).forEach(i -> queue.enqueue(Rig.NO_OP));
    Event event = queue.record();
    queue.enqueue(rig.gate());
    gate.open();

    event.synchronize();
    assertThat(queue.record().isComplete()).isFalse();
  }

  @Test
  void aRangeEndsAtEveryPointThatAnyThreadRecords() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = stepped.executor.newQueue("q");
    SteppedExecutor.fill(queue, 4000);
    stepped.runAll(1);
    SteppedExecutor.fill(queue, 7);
    Event own = queue.record();
    SteppedExecutor.fill(queue, 5);
    Call.start("other", queue::record).join();
    SteppedExecutor.fill(queue, 100);
    stepped.dispatch();

    assertThat(stepped.hardware(0).batches).map(Batch::size).containsExactly(7, 5, 100);
    stepped.runNext(1);
    assertThat(own.isComplete()).isTrue();
  }

  @Test
  void aHeldQueueDoesNotHoldItsNeighbour() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> source = executor.newQueue("source", 1);
    SoftwareQueue<Runnable> held = executor.newQueue("held", 0);
    SoftwareQueue<Runnable> neighbour = executor.newQueue("neighbour", 0);
    Gate gate = rig.hold(source);
    held.waitFor(source.record());
    held.enqueue(rig.step("held"));
    Event fence = held.fence();

    neighbour.enqueue(rig.step("neighbour"));
    neighbour.synchronize();
    gate.open();
    fence.synchronize();

    assertThat(rig.ran).containsExactly("neighbour", "held");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEventThatCoversOnlyAWaitNeedsNoTurnOnItsHardwareQueue(boolean metFirst) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> source = executor.newQueue("source", 1);
    SoftwareQueue<Runnable> waiting = executor.newQueue("waiting", 0);
    rig.hold(executor.newQueue("stuck", 0));
    Gate gate = rig.hold(source);
    if (metFirst) {
      gate.open();
      source.synchronize();
    }
    waiting.waitFor(source.record());
    Event event = waiting.record();
    if (!metFirst) {
      assertThat(event.isComplete()).isFalse();
    }

    gate.open();
    Rig.until(event::isComplete);
  }

  @Test
  void aFullQueueHoldsBackItsProducerAlone() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> source = executor.newQueue("source", 1);
    SoftwareQueue<Runnable> full = executor.queue("full").hardwareQueue(0).capacity(3).open();
    Gate gate = rig.hold(source);
    Call producer =
        Call.blocked(
            () -> {
              full.waitFor(source.record());
              Stream.of("1", "2", "3").map(rig::step).forEach(full::enqueue);
            });

    SoftwareQueue<Runnable> other = executor.newQueue("other", 0);
    other.enqueue(rig.step("other"));
    other.synchronize();
    gate.open();
    producer.join();
    full.synchronize();

    assertThat(rig.ran).containsExactly("other", "1", "2", "3");
  }

  @Test
  void oneFreeSlotReleasesABlockedProducer() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("q").capacity(8).open();
    Gate first = rig.hold(queue);
    IntStream.range(0, 7).forEach(i -> queue.enqueue(rig.gate()));
    assertThat(queue.tryEnqueue(Rig.NO_OP)).isFalse();
    queue.handOver();
    Call producer = Call.blocked(() -> queue.enqueue(Rig.NO_OP));

    first.open();
    assertThat(producer.thrown()).isNull();
  }
}
