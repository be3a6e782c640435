package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.rig.SteppedDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosingTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void workEnqueuedBeforeAnyThreadHasStartedStillRuns() throws Exception {
    Gate start = rig.gate();
    ThreadFactory late =
        task ->
            rig.newThread(
                () -> {
                  start.run();
                  task.run();
                });
    WorkExecutor<Runnable> executor =
        rig.build(rig.builder(HostDevice.withQueues(2)).threadFactory(late));
    executor.newQueue("q").enqueue(rig.step("ran"));
    Call closer = Call.blocked(executor::close);

    start.open();
    closer.join();
    assertThat(rig.ran).containsExactly("ran");
    assertThat(rig.threads).hasSize(3).noneMatch(Thread::isAlive);
  }

  @Test
  void closeReleasesEveryProducerBlockedOnAFullQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    Gate gate = rig.hold(executor.newQueue("blocker"));
    List<Call> producers = new ArrayList<>();
    for (int p = 0; p < 3; p++) {
      SoftwareQueue<Runnable> queue = executor.queue("q").capacity(2).open();
      producers.add(
          Call.blocked(() -> Stream.generate(() -> rig.step("x")).forEach(queue::enqueue)));
    }
    Call closer = Call.blocked(executor::close);

    for (Call producer : producers) {
      assertThat(producer.thrown())
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closed");
    }
    gate.open();
    closer.join();
    assertThat(rig.ran).hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.LENGTHY)
  void anEnqueueThatRacesWithTheEndThrowsOrRunsOrIsReturned(boolean abort) throws Exception {
    for (int round = 0; round < 200; round++) {
      WorkExecutor<Runnable> executor = rig.start(1);
      SoftwareQueue<Runnable> queue = executor.queue("q").capacity(64).open();
      AtomicInteger accepted = new AtomicInteger();
      AtomicInteger ran = new AtomicInteger();
      CountDownLatch flowing = new CountDownLatch(round);
      Call producer =
          Call.start(
              "producer",
              () -> {
                while (true) {
                  queue.enqueue(ran::incrementAndGet);
                  accepted.incrementAndGet();
                  flowing.countDown();
                }
              });
      flowing.await();
      int returned = abort ? executor.abort().size() : 0;
      executor.close();
      queue.record().settled().synchronize();

      assertThat(producer.thrown()).isInstanceOf(IllegalStateException.class);
      assertThat(ran.get() + returned).isEqualTo(accepted.get());
    }
  }

  @Test
  void closeDrainsAcrossWaitsThroughAnInterruptAndKeepsTheFlag() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> target = executor.newQueue("target");
    SoftwareQueue<Runnable> source = executor.newQueue("source");
    Gate gate = rig.hold(source);
    target.waitFor(source.record());
    target.enqueue(rig.step("target"));
    Call closer =
        Call.looking(
            () -> {
              Thread.currentThread().interrupt();
              executor.close();
              assertThat(Thread.interrupted()).isTrue();
            });

    gate.open();
    closer.join();
    assertThat(rig.ran).containsExactly("target");
  }

  @Test
  void closeAsyncReturnsAtOnceWithAnEventForTheAcceptedWork() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    Gate gate = rig.hold(queue);
    queue.enqueue(rig.step("accepted"));
    Event closed = queue.closeAsync();
    assertThat(closed.isComplete()).isFalse();

    gate.open();
    closed.synchronize();
    assertThat(rig.ran).containsExactly("accepted");
  }

  @Test
  void theDeviceIsClosedOnce() {
    SteppedDevice<String> device = SteppedDevice.ofLabels(3);
    WorkExecutor<String> executor = rig.build(rig.builder(device).workers(3));
    executor.close();
    executor.close();
    assertThat(executor.abort()).isEmpty();
    assertThat(device.closes).isEqualTo(1);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void abortReturnsWhatHasNotBegunAndFailsEventsBeforeTheySettle() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> stuck = executor.queue("stuck").exclusive().open();
    SoftwareQueue<Runnable> held = executor.newQueue("held");
    Gate gate = rig.hold(stuck);
    List<Runnable> pending = Stream.of("1", "2", "3").map(rig::step).toList();
    Event running = stuck.record();
    stuck.enqueue(pending.get(0));
    stuck.enqueue(pending.get(1));
    held.waitFor(running);
    held.enqueue(pending.get(2));
    Event dependant = held.record();
    Call waiter = Call.blocked(dependant::synchronize);

    assertThat(executor.abort()).isEqualTo(pending);
    assertThat(executor.abort()).isEmpty();
    assertThat(waiter.thrown()).hasCauseInstanceOf(CancellationException.class);
    executor.close();
    assertThat(running.isComplete()).isTrue();
    assertThat(running.settled().isComplete()).isFalse();
    assertThat(dependant.settled().isComplete()).isFalse();

    gate.open();
    dependant.settled().synchronize();
    Rig.failureOf(running::synchronize);
    assertThat(rig.ran).isEmpty();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void abortInterruptsARunningCommandAndReleasesABlockedClose() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    CountDownLatch begun = new CountDownLatch(1);
    FutureTask<Boolean> command =
        new FutureTask<>(
            () -> {
              begun.countDown();
              return new CountDownLatch(1).await(1, TimeUnit.DAYS);
            });
    queue.enqueue(command);
    begun.await();
    Call closer = Call.blocked(executor::close);

    executor.abort();
    closer.join();
    assertThatThrownBy(command::get).hasCauseInstanceOf(InterruptedException.class);
  }
}
