package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RescueTest {
  private static final Duration PERIOD = Duration.ofSeconds(1);

  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException boom = new RuntimeException("boom");
  private final BlockingQueue<CommandFailedException> attempts = new LinkedBlockingQueue<>();

  @Test
  void theHookRunsWithNoFurtherCallAndTheProducerIsStillTold() throws Exception {
    WorkExecutor<Runnable> executor =
        start(1, (same, failure) -> enqueueOnANewQueue(same, rig.step("safe")));
    SoftwareQueue<Runnable> queue = executor.newQueue("q");

    queue.enqueue(Rig.throwing(boom));

    assertThat(attempts.take()).hasCause(boom);
    Rig.until(() -> rig.ran.contains("safe"));
    assertThat(Rig.failureOf(executor::close)).hasCause(boom);
    assertThat(attempts).isEmpty();
  }

  @Test
  void aFailureDuringCloseIsRescuedBeforeTheDeviceCloses() throws Exception {
    WorkExecutor<Runnable> executor =
        start(1, (same, failure) -> same.newQueue("rescue").enqueue(rig.step("safe")));
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(boom));
    Call closer = Call.blocked(executor::close);

    gate.open();

    assertThat(closer.thrown()).hasCause(boom).hasNoSuppressedExceptions();
    assertThat(rig.ran).containsExactly("safe");
    assertThat(rig.threads).noneMatch(Thread::isAlive);
  }

  @Test
  void aCloseLeavesOpenTheQueueOfARescueThatHasBegun() throws Exception {
    Gate midway = rig.gate();
    WorkExecutor<Runnable> executor =
        start(
            1,
            (same, failure) -> {
              SoftwareQueue<Runnable> rescue = same.newQueue("rescue");
              midway.run();
              rescue.enqueue(rig.step("safe"));
            });
    executor.newQueue("q").enqueue(Rig.throwing(boom));
    midway.awaitEntered();
    Call closer = Call.blocked(executor::close);

    midway.open();

    assertThat(closer.thrown()).hasCause(boom).hasNoSuppressedExceptions();
    assertThat(rig.ran).containsExactly("safe");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "throws",
        "fails and waits",
        "fails and leaves",
        "fails the same queue",
        "delegates"
      })
  void aFaultyHookGetsItsAttemptsAndNoMore(String fault) throws Exception {
    Runnable faulty = Rig.throwing(new RuntimeException("faulty"));
    AtomicReference<SoftwareQueue<Runnable>> queue = new AtomicReference<>();
    WorkExecutor<Runnable> executor =
        start(
            3,
            (same, failure) -> {
              switch (fault) {
                case "throws" -> faulty.run();
                case "fails and waits" -> enqueueOnANewQueue(same, faulty);
                case "delegates" ->
                    Call.start("delegate", () -> enqueueOnANewQueue(same, faulty)).join();
                case "fails and leaves" -> same.newQueue("rescue").enqueue(faulty);
                default -> {
                  queue.get().reset();
                  queue.get().enqueue(faulty);
                }
              }
            });
    queue.set(executor.queue("q").shared().open());

    queue.get().enqueue(Rig.throwing(boom));

    Rig.until(
        () ->
            List.copyOf(rig.log).stream()
                .anyMatch(record -> record.getMessage().contains("gave up")));
    assertThat(Rig.failureOf(executor::close)).hasStackTraceContaining("gave up its rescue");
    assertThat(attempts).hasSize(3);
  }

  @Test
  void eachNewFailureGetsItsOwnAttemptsAndACancelGetsNone() {
    SteppedExecutor<String> stepped = stepped(1);
    SoftwareQueue<String> queue = stepped.executor.newQueue("q");
    for (String command : List.of("!one", "!two")) {
      queue.enqueue(command);
      stepped.runAll(1);
      queue.reset();
      stepped.oversee(Duration.ZERO);
    }
    queue.cancel();
    stepped.oversee(Duration.ZERO);

    assertThat(attempts)
        .extracting(failure -> failure.getCause().getMessage())
        .containsExactly("!one", "!two");
  }

  @Test
  void aLostDeviceIsRescuedOnce() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1);
    WorkExecutor<String> executor =
        rig.build(rig.builder(device).rescue(3, (same, failure) -> attempts.add(failure)));

    device.host.lost(boom);
    device.host.lost(new RuntimeException("echo"));

    assertThat(Rig.failureOf(executor::close)).hasCause(boom);
    assertThat(attempts).singleElement().matches(failure -> failure.getCause().equals(boom));
  }

  @Test
  void aCheckpointRunsTheHookOnceForEachMiss() {
    SteppedExecutor<String> stepped = stepped(1);
    Checkpoint checkpoint = stepped.executor.checkpoint("loop", PERIOD);
    for (int i = 0; i < 3; i++) {
      stepped.oversee(PERIOD.minusNanos(1));
      assertThat(checkpoint.renew()).isTrue();
    }
    assertThat(attempts).isEmpty();

    stepped.oversee(PERIOD);
    stepped.oversee(PERIOD);
    assertThat(attempts)
        .singleElement()
        .extracting(Throwable::getMessage)
        .isEqualTo("checkpoint 'loop' was not renewed in time");
    assertThat(checkpoint.renew()).isFalse();

    stepped.advance(PERIOD.toNanos());
    assertThat(checkpoint.renew()).as("late, though the rescue's thread has not noticed").isFalse();
    stepped.oversee(Duration.ZERO);
    checkpoint.close();
    stepped.oversee(PERIOD);
    assertThat(attempts).hasSize(2);
  }

  @Test
  void aCheckpointIsTimedWithNoCallFromAnybody() throws Exception {
    start(1, (same, failure) -> {}).checkpoint("loop", Duration.ofMillis(1));

    assertThat(attempts.take()).hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void aTimedCloseReturnsPastAHookThatIsStuck() throws Exception {
    Gate stuck = rig.gate();
    WorkExecutor<Runnable> executor = start(1, (same, failure) -> stuck.run());
    executor.checkpoint("loop", Duration.ofMillis(1));
    stuck.awaitEntered();

    assertThat(executor.close(Duration.ofMillis(1))).isFalse();
  }

  @Test
  void badOptionsAreRefusedWithTheirRemedy() {
    assertThatIllegalStateException()
        .isThrownBy(() -> rig.start(1).checkpoint("c", PERIOD))
        .withMessageContaining("rescue(");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stepped(0))
        .withMessageContainingAll("0 attempts", "1 to 1000");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stepped(1).executor.checkpoint("c", Duration.ZERO))
        .withMessageContainingAll("PT0S", "millisecond");
  }

  @Test
  void aHookThatFailsUnseenThroughAnotherThreadStillCannotLoop() throws Exception {
    WorkExecutor<Runnable> executor =
        start(
            1,
            (same, failure) ->
                Call.start("delegate", () -> same.newQueue("rescue").enqueue(Rig.throwing(boom)))
                    .join());

    executor.newQueue("q").enqueue(Rig.throwing(boom));

    Rig.until(
        () ->
            List.copyOf(rig.log).stream()
                .anyMatch(record -> record.getMessage().contains("gave up")));
    assertThat(attempts).hasSize(17);
  }

  @Test
  void otherThreadsWorkIsRescuedOnASharedQueueAndOnOneThatTheHookOpened() throws Exception {
    Gate midway = rig.gate();
    BlockingQueue<SoftwareQueue<Runnable>> replacements = new LinkedBlockingQueue<>();
    WorkExecutor<Runnable> executor =
        start(
            1,
            (same, failure) -> {
              midway.run();
              replacements.add(same.newQueue("replacement"));
            });
    SoftwareQueue<Runnable> shared = executor.queue("shared").shared().open();
    executor.newQueue("q").enqueue(Rig.throwing(boom));
    midway.awaitEntered();
    shared.enqueue(Rig.throwing(boom));
    midway.open();
    replacements.take();

    for (int i = 0; i < 3; i++) {
      replacements.take().enqueue(Rig.throwing(boom));
    }

    replacements.take();
    assertThat(attempts)
        .extracting(CommandFailedException::queueName)
        .containsExactly("q", "shared", "replacement", "replacement", "replacement");
  }

  @Test
  void aHookMayCloseTheExecutor() throws Exception {
    WorkExecutor<Runnable> executor =
        start(
            3,
            (same, failure) -> {
              enqueueOnANewQueue(same, rig.step("safe"));
              same.close();
            });

    executor.newQueue("q").enqueue(Rig.throwing(boom));

    Rig.until(() -> rig.threads.stream().noneMatch(Thread::isAlive));
    assertThat(rig.ran).containsExactly("safe");
  }

  @Test
  void aRescueThatFailsOnALostDeviceHidesNothingFromClose() {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1);
    WorkExecutor<String> executor =
        rig.build(rig.builder(device).rescue(2, (same, failure) -> same.newQueue("rescue")));

    device.host.lost(boom);

    assertThat(Rig.failureOf(executor::close))
        .hasStackTraceContaining("gave up its rescue")
        .hasStackTraceContaining("lost its device");
  }

  @Test
  void eachFailureThatAQueueCarriesOnFromIsRescued() {
    SteppedExecutor<String> stepped = stepped(1);
    SoftwareQueue<String> queue =
        stepped.executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    for (String command : List.of("!one", "!two")) {
      queue.enqueue(command);
      stepped.runAll(1);
      stepped.oversee(Duration.ZERO);
    }

    assertThat(attempts).extracting(CommandFailedException::position).containsExactly(0L, 1L);
  }

  @Test
  void eachQueueThatAFailureStopsIsRescued() {
    SteppedExecutor<String> stepped = stepped(1);
    Timeline failed = Timeline.create("failed");
    failed.fail(boom);
    for (String name : List.of("first", "second")) {
      stepped.executor.newQueue(name).waitFor(failed.at(1));
      stepped.dispatch();
      stepped.oversee(Duration.ZERO);
    }

    assertThat(attempts).hasSize(2);
  }

  @Test
  void anotherThreadsFailureBesideTheHooksWorkOnASharedQueueIsRescued() throws Exception {
    Gate midway = rig.gate();
    AtomicReference<SoftwareQueue<Runnable>> shared = new AtomicReference<>();
    WorkExecutor<Runnable> executor =
        start(
            1,
            (same, failure) -> {
              midway.run();
              shared.get().enqueue(Rig.NO_OP);
            });
    shared.set(executor.queue("shared").shared().errorPolicy(ErrorPolicy.failAtBarrier()).open());
    executor.newQueue("q").enqueue(Rig.throwing(boom));
    midway.awaitEntered();

    shared.get().enqueue(Rig.throwing(boom));
    midway.open();

    assertThat(List.of(attempts.take().queueName(), attempts.take().queueName()))
        .containsExactly("q", "shared");
  }

  private SteppedExecutor<String> stepped(int budget) {
    return SteppedExecutor.ofLabels(
        options -> options.rescue(budget, (same, failure) -> attempts.add(failure)), 1);
  }

  private WorkExecutor<Runnable> start(int budget, RescueHook<Runnable> hook) {
    return rig.build(
        rig.builder(HostDevice.withQueues(1))
            .rescue(
                budget,
                (executor, failure) -> {
                  attempts.add(failure);
                  hook.attempt(executor, failure);
                }));
  }

  private static void enqueueOnANewQueue(WorkExecutor<Runnable> executor, Runnable command) {
    try (SoftwareQueue<Runnable> queue = executor.newQueue("rescue")) {
      queue.enqueue(command);
    }
  }
}
