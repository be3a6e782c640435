package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Rig.HOST_ONLY)
class ErrorPolicyTest {
  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException first = new RuntimeException("first");
  private final RuntimeException second = new RuntimeException("second");
  private final List<CommandFailedException> handled = new CopyOnWriteArrayList<>();
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> lenient = open(ErrorPolicy.failAtBarrier());

  @ParameterizedTest
  @ValueSource(strings = {"queue", "event", "executor"})
  void aBarrierThrowsTheFirstFailureWithACountAndThenStartsClean(String barrier) throws Exception {
    Stream.of(first, second, second)
        .forEach(thrown -> lenient.enqueueAll(List.of(rig.step("ran"), Rig.throwing(thrown))));
    Event old = lenient.record();

    CommandFailedException failure =
        switch (barrier) {
          case "queue" -> Rig.failureOf(lenient::synchronize);
          case "event" -> Rig.failureOf(old::synchronize);

          default -> Rig.failureOf(executor::synchronize);
        };

    assertThat(failure).hasCause(first).hasMessageEndingWith("position 1, and 2 more failed");
    assertThat(failure.furtherFailures()).isEqualTo(2);
    assertThat(rig.ran).hasSize(3);
    lenient.enqueue(Rig.NO_OP);
    lenient.synchronize();
    assertThat(Rig.failureOf(old::synchronize)).hasCause(first);
    lenient.enqueue(Rig.throwing(second));
    assertThat(Rig.failureOf(lenient::synchronize))
        .hasCause(second)
        .hasMessageEndingWith("position 7");
    executor.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closeIsABarrier(boolean wholeExecutor) {
    IntStream.range(0, 5000).forEach(i -> lenient.enqueue(Rig.throwing(i == 0 ? first : second)));

    CommandFailedException failure =
        Rig.failureOf(wholeExecutor ? executor::close : lenient::close);

    assertThat(failure).hasCause(first).hasNoSuppressedExceptions();
    assertThat(failure.furtherFailures()).isEqualTo(4999);
    executor.close();
  }

  @Test
  void aDependantFailsAndLeavesTheFailureForTheBarrier() throws Exception {
    SoftwareQueue<Runnable> dependant = executor.newQueue("dependant", 0);
    Gate gate = rig.hold(lenient);
    Event before = lenient.record();
    lenient.enqueue(Rig.throwing(first));
    dependant.waitFor(lenient.record());
    dependant.enqueue(rig.step("skipped"));
    gate.open();

    assertThat(Rig.failureOf(dependant::synchronize)).hasCause(first);
    dependant.close();
    before.synchronize();

    assertThat(rig.ran).isEmpty();
    assertThat(Rig.failureOf(executor::close)).hasCause(first);
  }

  @Test
  void theFirstFailureIsTheEarliestEvenIfTheDeviceFindsItLast() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue =
        stepped.executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    queue.enqueueAll(List.of("!early", "!late"));
    stepped.dispatch();
    stepped.hardware(0).batches.add(stepped.hardware(0).batches.remove());
    stepped.runAll(1);

    assertThat(stepped.device.ran).containsExactly("!late", "!early");
    assertThat(Rig.failureOf(stepped.executor::close))
        .hasRootCauseMessage("!early")
        .hasMessageEndingWith("1 more failed")
        .hasNoSuppressedExceptions();
  }

  @Test
  void aHandlerIsToldOfEachFailureBeforeItsEventSucceeds() throws Exception {
    SoftwareQueue<Runnable> queue = open(ErrorPolicy.reportTo(handled::add));
    Timeline timeline = Timeline.create("t");
    queue.enqueue(Rig.throwing(first));
    queue.callback(Rig.throwing(second));
    queue.enqueue(rig.step("ran"));
    queue.signal(timeline, 1);

    timeline.at(1).synchronize();

    assertThat(handled).extracting(Throwable::getCause).containsExactly(first, second);
    assertThat(handled).extracting(CommandFailedException::position).containsExactly(0L, 1L);
    assertThat(rig.ran).containsExactly("ran");
    queue.synchronize();
    executor.close();
    assertThat(rig.log).isEmpty();
  }

  @Test
  void aHandlerThatThrowsLeavesTheQueueFailed() {
    SoftwareQueue<Runnable> queue = open(ErrorPolicy.reportTo(failure -> lenient.close()));

    queue.enqueueAll(List.of(Rig.throwing(first), rig.step("skipped")));

    assertThat(Rig.failureOf(queue::synchronize)).hasCause(first);
    assertThat(rig.ran).isEmpty();
    assertThat(rig.log.get(0).getThrown()).hasMessageContaining("close() is refused");
  }

  @Test
  void aFailedWaitStopsAQueueUnderEveryPolicy() {
    for (SoftwareQueue<Runnable> queue :
        List.of(lenient, open(ErrorPolicy.reportTo(handled::add)))) {
      Timeline timeline = Timeline.create("t");
      queue.waitFor(timeline.at(1));
      queue.enqueue(rig.step("skipped"));
      timeline.fail(first);

      assertThat(Rig.failureOf(queue::synchronize)).hasCause(first);
      Rig.failureOf(() -> queue.enqueue(Rig.NO_OP));
    }
    assertThat(rig.ran).isEmpty();
    assertThat(handled).isEmpty();
  }

  @Test
  void aFutureFailsAndIsNoBarrier() {
    lenient.enqueue(Rig.throwing(first));

    assertThatThrownBy(lenient.record().toCompletableFuture()::join).hasRootCause(first);

    assertThat(Rig.failureOf(executor::close)).hasCause(first);
  }

  private SoftwareQueue<Runnable> open(ErrorPolicy policy) {
    return executor.queue("q").hardwareQueue(0).errorPolicy(policy).open();
  }

  @Test
  void theFirstEventAfterABarrierReportsTheNextFailure() throws Exception {
    lenient.enqueue(Rig.throwing(first));
    Rig.failureOf(lenient::synchronize);
    Gate gate = rig.hold(lenient);
    lenient.enqueue(Rig.throwing(second));
    Event next = lenient.record();

    gate.open();

    assertThat(Rig.failureOf(next::synchronize)).hasCause(second);
  }
}
