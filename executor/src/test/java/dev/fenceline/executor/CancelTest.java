package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CancelTest {
  @RegisterExtension final Rig rig = new Rig();

  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);

  @Test
  @Tag(Rig.HOST_ONLY)
  void cancelDropsWhatHasNotBegunAndWaitsForWhatHas() throws Exception {
    Gate gate = rig.hold(queue);
    Event begun = queue.record();
    IntStream.range(0, 10).forEach(i -> queue.enqueue(rig.step("dropped")));
    Event dropped = queue.record();

    queue.cancel();
    Call waiter = Call.blocked(dropped::synchronize);
    gate.open();

    assertThat(waiter.thrown()).hasCauseInstanceOf(CancellationException.class);
    begun.synchronize();
    assertThat(rig.ran).isEmpty();
    assertThat(queue.stats().skipped()).isEqualTo(10);
    executor.close();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void cancelNeedsNoTurnOnAStuckHardwareQueue() throws Exception {
    SoftwareQueue<Runnable> stuck = executor.newQueue("stuck", 0);
    rig.hold(stuck);
    queue.enqueue(rig.step("dropped"));
    queue.waitFor(stuck.record());
    Event event = queue.record();

    queue.cancel();
    assertThat(Rig.failureOf(event::synchronize).position()).isZero();
    assertThat(event.settled().isComplete()).isFalse();
    assertThat(Rig.waitersOn(stuck)).isZero();
  }

  @Test
  void aBatchThatTheDeviceHasNotBegunIsDroppedWithoutIt() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> request = stepped.executor.newQueue("request");
    SteppedExecutor.fill(request, 2);
    Event event = request.record();
    stepped.dispatch();

    request.cancel();
    assertThat(event.isComplete()).isTrue();
    request.reset();
    request.enqueue("fresh");
    stepped.runAll(1);
    assertThat(stepped.device.ran).containsExactly("fresh");
  }

  @Test
  void cancelLeavesCompletedEventsAloneAndRefusesWorkUntilReset() throws Exception {
    queue.enqueue(Rig.NO_OP);
    queue.waitFor(queue.record());
    Event done = queue.record();
    done.synchronize();

    queue.cancel();
    done.synchronize();
    Rig.failureOf(() -> queue.enqueue(Rig.NO_OP));
    assertThat(queue.reset()).isPresent();
    queue.enqueue(rig.step("fresh"));
    queue.synchronize();
    assertThat(rig.ran).containsExactly("fresh");
  }

  @Test
  void cancelReleasesABlockedProducer() throws Exception {
    SoftwareQueue<Runnable> small = executor.queue("small").capacity(1).open();
    rig.hold(small);
    small.handOver();
    Call producer = Call.blocked(() -> small.enqueue(Rig.NO_OP));
    small.cancel();
    assertThat(producer.thrown()).isInstanceOf(CommandFailedException.class);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCommandThatFailsAfterCancelAndResetFailsOnlyItsOwnEpoch() throws Exception {
    RuntimeException late = new RuntimeException("late");
    Gate gate = rig.gate();
    queue.enqueue(
        () -> {
          gate.run();
          throw late;
        });
    gate.awaitEntered();
    queue.cancel();
    queue.reset();
    queue.enqueue(rig.step("fresh"));
    gate.open();

    queue.synchronize();
    assertThat(rig.ran).containsExactly("fresh");
    assertThat(Rig.failureOf(queue::close)).hasCause(late);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theRestOfAReservationIsSkippedAfterACancelOrIfAnAbortedDeviceLeavesIt(boolean abort) {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> fast = stepped.executor.newQueue("fast");
    SteppedExecutor.fill(fast, 4000);
    stepped.runAll(1);
    SteppedExecutor.fill(fast, 10);
    Event event = fast.record();
    stepped.dispatch();
    Batch<String> batch = stepped.hardware(0).batches.remove();
    assertThat(batch.next()).isNotNull();

    if (abort) {
      stepped.executor.abort();
    } else {
      fast.cancel();
      assertThat(batch.next()).isNull();
    }
    batch.completed();
    assertThat(Rig.failureOf(event::synchronize)).hasCauseInstanceOf(CancellationException.class);
    assertThat(fast.stats().skipped()).isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void runAllEndsInMidReservationAtACancelOrAFailure(boolean cancel) {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> fast = stepped.executor.newQueue("fast");
    SteppedExecutor.fill(fast, 4090); // The next batch wraps around the ring.
    stepped.runAll(1);
    IntStream.range(0, 20).mapToObj(String::valueOf).forEach(fast::enqueue);
    stepped.dispatch();
    Batch<String> batch = stepped.hardware(0).batches.remove();
    Runnable end = cancel ? fast::cancel : Rig.throwing(new Error());

    batch.runAll(
        command -> {
          rig.ran.add(command);
          if (command.equals("7")) {
            end.run();
          }
        });
    batch.completed();
    assertThat(String.join("", rig.ran)).isEqualTo("01234567");
    assertThat(Rig.failureOf(fast::synchronize).position()).isEqualTo(cancel ? 4098 : 4097);
    assertThat(fast.stats().skipped()).isEqualTo(12);
  }
}
