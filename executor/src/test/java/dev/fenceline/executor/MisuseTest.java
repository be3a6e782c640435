package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.Trait;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.rig.SteppedDevice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MisuseTest {
  @RegisterExtension final Rig rig = new Rig();

  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);

  @Test
  void nullIsRefusedByName() throws Exception {
    Map<String, Call.Body> calls =
        Map.of(
            "command", () -> queue.enqueue(null),
            "event", () -> queue.waitFor(null),
            "timeout", () -> queue.tryEnqueue(rig.step("refused"), null),
            "name", () -> executor.newQueue(null),
            "device", () -> WorkExecutor.create(null),
            "factory", () -> WorkExecutor.builder(HostDevice.withQueues(1)).threadFactory(null),
            "policy", () -> WorkExecutor.builder(HostDevice.withQueues(1)).idlePolicy(null));
    calls.forEach(
        (name, call) ->
            assertThatNullPointerException().isThrownBy(call::run).withMessage(name + " is null"));
    assertStillWorks();
  }

  @Test
  void aValueOutOfRangeIsNamedWithTheRange() {
    Map<String, Call.Body> calls =
        Map.of(
            "hardwareQueue 2: use 0 to 1", () -> executor.newQueue("x", 2),
            "hardwareQueue -1: use 0 to 1", () -> executor.newQueue("x", -1),
            "capacity 0: use 1 to 16777216", () -> executor.queue("x").capacity(0),
            "capacity 16777217: use 1 to 16777216", () -> executor.queue("x").capacity(16777217),
            "maxInFlight 0: use 1 to", () -> executor.queue("x").maxInFlight(0),
            "3 workers: use 1 to 2",
                () -> WorkExecutor.builder(SteppedDevice.ofLabels(2)).workers(3),
            "0 workers: use 1 to 2",
                () -> WorkExecutor.builder(SteppedDevice.ofLabels(2)).workers(0),
            "0 hardware queues", () -> WorkExecutor.create(SteppedDevice.ofLabels(0)),
            "CAN_SKIP without IN_ORDER",
                () -> WorkExecutor.create(SteppedDevice.ofLabels(1, Trait.CAN_SKIP)));
    calls.forEach(
        (text, call) ->
            assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(text));
  }

  @Test
  void useAfterCloseIsRefusedButLookingIsNot() throws Exception {
    Event event = queue.record();
    QueueBuilder<Runnable> builder = executor.queue("late");
    executor.close();
    for (Call.Body call :
        List.<Call.Body>of(
            () -> queue.enqueue(Rig.NO_OP),
            () -> queue.tryEnqueue(Rig.NO_OP),
            () -> queue.waitFor(event),
            queue::reset,
            builder::open)) {
      assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("closed");
    }
    queue.synchronize();
    assertThat(executor.isHealthy()).isFalse();
    assertThat(executor.lossCause()).isEmpty();
  }

  @Test
  void aSecondThreadIsToldWhoOwnsTheQueue() throws Exception {
    queue.enqueue(Rig.NO_OP);
    for (Call.Body call :
        List.<Call.Body>of(
            () -> queue.enqueue(rig.step("refused")), () -> queue.waitFor(queue.record()))) {
      assertThat(Call.start("intruder", call).thrown())
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContainingAll("'intruder'", Thread.currentThread().getName(), "handOver()");
    }
    assertStillWorks();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aBlockingCallInsideACommandIsRefused() throws Exception {
    SoftwareQueue<Runnable> full = executor.queue("full").hardwareQueue(0).capacity(1).open();
    Event done = queue.record();
    List<Throwable> thrown = new ArrayList<>();
    List<Call.Body> calls =
        List.of(
            queue::synchronize,
            () -> queue.synchronize(Duration.ofSeconds(1)),
            done::synchronize,
            executor::synchronize,
            queue::close,
            executor::close,
            () -> full.enqueue(Rig.NO_OP),
            () -> full.tryEnqueue(Rig.NO_OP, Duration.ofSeconds(1)),
            () -> full.waitFor(done));
    queue.enqueue(
        () -> {
          full.enqueue(Rig.NO_OP);
          assertThat(full.tryEnqueue(Rig.NO_OP)).isFalse();
          assertThat(catchThrowable(() -> done.synchronize(Duration.ZERO))).isNull();
          calls.forEach(call -> thrown.add(catchThrowable(call::run)));
        });
    queue.synchronize();

    assertThat(thrown)
        .hasSameSizeAs(calls)
        .allSatisfy(
            refusal ->
                assertThat(refusal)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("worker or device thread"));
    assertStillWorks();
  }

  @Test
  void anExclusiveQueueSharesWithNoOtherUntilItHasClosed() {
    assertThatIllegalStateException()
        .isThrownBy(() -> executor.queue("x").hardwareQueue(0).exclusive().open())
        .withMessageContainingAll("'x'", "'q'", "hardware queue 0");
    for (int round = 0; round < 500; round++) {
      try (SoftwareQueue<Runnable> alone = executor.queue("alone").exclusive().open()) {
        assertThat(alone.hardwareQueue()).isEqualTo(1);
        assertThatIllegalStateException().isThrownBy(() -> executor.newQueue("x", 1));
        assertThatIllegalStateException().isThrownBy(executor.queue("x").exclusive()::open);
        assertThat(executor.newQueue("x").hardwareQueue()).isZero();
        alone.enqueue(Rig.NO_OP);
      }
    }
  }

  @Test
  void aDeviceServesOneExecutor() throws Exception {
    HostDevice device = HostDevice.withQueues(1);
    SoftwareQueue<Runnable> first = rig.build(rig.builder(device)).newQueue("first");
    assertThatIllegalStateException().isThrownBy(() -> WorkExecutor.create(device));
    first.enqueue(Rig.NO_OP);
    first.synchronize();
  }

  @Test
  void aNameCannotBreakALogLine() {
    SoftwareQueue<Runnable> odd = executor.newQueue("a\nb\u001b%s");
    odd.enqueue(Rig.throwing(new RuntimeException()));
    CommandFailedException failure = Rig.failureOf(odd::synchronize);
    assertThat(failure).hasMessageContaining("'a\\u000ab\\u001b%s'");
    assertThat(failure.queueName()).isEqualTo("a\nb\u001b%s");
  }

  private void assertStillWorks() throws Exception {
    queue.enqueue(rig.step("works"));
    queue.synchronize();
    assertThat(rig.ran).containsExactly("works");
  }
}
