package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Rig.HOST_ONLY)
class FailureTest {
  @RegisterExtension final Rig rig = new Rig();

  private final RuntimeException boom = new RuntimeException("boom");
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);

  static Stream<Throwable> throwables() {
    return Stream.of(new RuntimeException(), new OutOfMemoryError(), new IOException());
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void anythingThrownFailsTheRestOfItsQueue(Throwable thrown) throws Exception {
    Gate gate = rig.hold(queue);
    Event before = queue.record();
    queue.enqueue(Rig.throwing(thrown));
    Event covering = queue.record();
    IntStream.range(0, 100).forEach(i -> queue.enqueue(rig.step("skipped")));
    gate.open();

    for (Call.Body call :
        List.<Call.Body>of(
            queue::synchronize,
            covering::synchronize,
            () -> queue.enqueue(Rig.NO_OP),
            () -> queue.tryEnqueue(Rig.NO_OP),
            () -> queue.waitFor(before),
            executor::synchronize)) {
      CommandFailedException failure = Rig.failureOf(call);
      assertThat(failure.getCause()).isSameAs(thrown);
      assertThat(failure.queueName()).isEqualTo("q");
      assertThat(failure.position()).isEqualTo(1);
    }
    before.synchronize();
    covering.settled().synchronize();
    assertThat(rig.ran).isEmpty();
    assertThat(queue.stats().skipped()).isEqualTo(100);
    assertThat(queue.stats().inDoubt()).isZero();
    assertThat(executor.isHealthy()).isTrue();
  }

  @Test
  void theRestOfTheFailingBatchIsSkippedToo() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> warm = stepped.executor.newQueue("warm");
    SteppedExecutor.fill(warm, 4000);
    stepped.runAll(1);
    stepped.device.ran.clear();
    Stream.of("before", "!", "after").forEach(warm::enqueue);
    stepped.dispatch();
    assertThat(stepped.hardware(0).batches).hasSize(1);

    stepped.runAll(1);
    assertThat(stepped.device.ran).containsExactly("before", "!");
    assertThat(Rig.failureOf(warm::synchronize).position()).isEqualTo(4001);
  }

  @Test
  void aFailureReachesItsDependantsAndNoOtherQueue() throws Exception {
    SoftwareQueue<Runnable> child = executor.newQueue("child", 1);
    SoftwareQueue<Runnable> grandchild = executor.newQueue("grandchild", 0);
    SoftwareQueue<Runnable> tolerant = executor.newQueue("tolerant", 0);
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(boom));
    child.enqueue(rig.step("before the wait"));
    child.synchronize();
    child.waitFor(queue.record());
    child.enqueue(rig.step("child"));
    grandchild.waitFor(child.record());
    grandchild.enqueue(rig.step("grandchild"));
    tolerant.waitFor(queue.record().settled());
    tolerant.enqueue(rig.step("tolerant"));
    gate.open();

    assertThat(Rig.failureOf(grandchild::synchronize))
        .hasMessageContainingAll("'q'", "position 1", "'grandchild'")
        .cause()
        .isSameAs(boom);
    tolerant.synchronize();
    assertThat(rig.ran).containsExactly("before the wait", "tolerant");
  }

  @Test
  void aFailedEventStillWaitsForWhatItsSkippedWaitCovers() throws Exception {
    SoftwareQueue<Runnable> source = executor.newQueue("source", 1);
    Gate running = rig.hold(source);
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(boom));
    Event failed = queue.record();
    queue.waitFor(source.record());
    Event afterWait = queue.record();
    gate.open();

    Rig.failureOf(failed::synchronize);
    Call waiter = Call.blocked(afterWait::synchronize);
    running.open();
    assertThat(waiter.thrown()).hasCause(boom);
  }

  @Test
  void aFailureReleasesAProducerBlockedOnTheFullQueue() throws Exception {
    SoftwareQueue<Runnable> small = executor.queue("small").capacity(2).open();
    Gate gate = rig.hold(executor.newQueue("blocker", small.hardwareQueue()));
    Call producer =
        Call.blocked(() -> IntStream.range(0, 99).forEach(i -> small.enqueue(Rig.throwing(boom))));
    gate.open();
    assertThat(producer.thrown()).hasCause(boom);
  }

  @Test
  void resetStartsAfreshAndLeavesThePastFailed() throws Exception {
    assertThat(queue.reset()).isEmpty();
    Gate gate = rig.hold(queue);
    queue.enqueue(Rig.throwing(boom));
    queue.enqueue(rig.step("old"));
    Event old = queue.record();
    gate.open();
    old.settled().synchronize();

    assertThat(queue.reset().orElseThrow()).hasCause(boom);
    assertThat(queue.reset()).isEmpty();
    queue.synchronize();
    queue.enqueue(rig.step("new"));
    queue.synchronize();

    assertThat(rig.ran).containsExactly("new");
    assertThat(Rig.failureOf(old::synchronize)).hasCause(boom);
    executor.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOwnerThatMissedTheFailureGetsItOnce(boolean bySynchronize) throws Exception {
    queue.enqueue(Rig.throwing(boom));
    queue.record().settled().synchronize();
    Call.start("other", queue::reset).join();

    Call.Body next = bySynchronize ? queue::synchronize : () -> queue.enqueue(rig.step("refused"));
    assertThat(Rig.failureOf(next)).hasCause(boom);
    queue.enqueue(rig.step("accepted"));
    queue.synchronize();
    assertThat(rig.ran).containsExactly("accepted");
  }

  @Test
  void closeLogsAndThrowsTheFailuresThatNobodyCollected() throws Exception {
    RuntimeException second = new RuntimeException("second");
    for (RuntimeException thrown : List.of(boom, second)) {
      SoftwareQueue<Runnable> request = executor.newQueue("request");
      request.enqueue(Rig.throwing(thrown));
      request.closeAsync().settled().synchronize();
    }
    queue.enqueue(Rig.throwing(new RuntimeException("collected")));
    Rig.failureOf(queue::synchronize);

    CommandFailedException thrown = Rig.failureOf(executor::close);
    assertThat(thrown).hasCause(boom);
    assertThat(thrown.getSuppressed()).extracting(Throwable::getCause).containsExactly(second);
    assertThat(rig.log).map(record -> record.getThrown().getCause()).containsExactly(boom, second);
    executor.close();
  }

  @Test
  void aQueuesCloseThrowsItsUncollectedFailureOnce() {
    queue.enqueue(Rig.throwing(boom));
    assertThat(Rig.failureOf(queue::close)).hasCause(boom);
    queue.close();
    executor.close();
    assertThat(rig.log).hasSize(1);
  }

  @Test
  void uncollectedFailuresBeyondTheLimitAreLoggedAndLetGo() throws Exception {
    for (int i = 0; i < UnreportedFailures.LIMIT + 5; i++) {
      SoftwareQueue<Runnable> request = executor.queue("request").capacity(1).open();
      request.enqueue(Rig.throwing(boom));
      request.closeAsync().settled().synchronize();
    }
    assertThat(rig.log).hasSize(5);
    assertThat(Rig.failureOf(executor::close).getSuppressed())
        .hasSize(UnreportedFailures.LIMIT - 1);
  }
}
