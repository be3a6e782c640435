package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WaitingTest {
  private static final Duration ENORMOUS = ChronoUnit.FOREVER.getDuration();

  @RegisterExtension final Rig rig = new Rig();

  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final SoftwareQueue<Runnable> queue = executor.queue("q").capacity(1).open();

  static Stream<Duration> shortTimeouts() {
    return Stream.of(Duration.ZERO, Duration.ofNanos(-1), ENORMOUS.negated(), Duration.ofMillis(3));
  }

  static Stream<Duration> enormousTimeouts() {
    return Stream.of(ENORMOUS, Duration.ofNanos(Long.MAX_VALUE - 1));
  }

  @ParameterizedTest
  @MethodSource("shortTimeouts")
  void aTimeoutReturnsFalseAndLeavesNoWaiter(Duration timeout) throws Exception {
    Gate gate = rig.hold(queue);
    Event event = queue.record();
    assertThat(queue.synchronize(timeout)).isFalse();
    assertThat(event.synchronize(timeout)).isFalse();
    assertThat(event.settled().synchronize(timeout)).isFalse();
    assertThat(executor.synchronize(timeout)).isFalse();
    assertThat(queue.tryEnqueue(rig.step("refused"), timeout)).isFalse();
    assertThat(Rig.waitersOn(queue)).isZero();

    gate.open();
    queue.synchronize();
    assertThat(event.synchronize(timeout)).isTrue();
    assertThat(rig.ran).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("enormousTimeouts")
  void anEnormousTimeoutWaits(Duration timeout) throws Exception {
    Gate gate = rig.hold(queue);
    queue.handOver();
    Call waiter = Call.start("waiter", () -> assertThat(queue.synchronize(timeout)).isTrue());
    Call producer =
        Call.start("producer", () -> assertThat(queue.tryEnqueue(Rig.NO_OP, timeout)).isTrue());
    Rig.until(() -> Rig.waitersOn(queue) == 2);

    gate.open();
    waiter.join();
    producer.join();
  }

  @Test
  void anInterruptEndsEveryKindOfWaitAndLeavesNoWaiter() throws Exception {
    rig.hold(queue);
    queue.handOver();
    for (Call.Body wait :
        List.<Call.Body>of(
            queue::synchronize,
            queue.record()::synchronize,
            executor::synchronize,
            () -> queue.tryEnqueue(Rig.NO_OP, ENORMOUS))) {
      Call call =
          Call.blocked(
              () -> {
                assertThatThrownBy(wait::run).isInstanceOf(InterruptedException.class);
                assertThat(Thread.interrupted()).isFalse();
              });
      call.thread.interrupt();
      call.join();
      assertThat(Rig.waitersOn(queue)).isZero();
    }
  }

  @Test
  void anEarlierInterruptIsThrownEvenIfThereIsNothingToWaitFor() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(queue::synchronize).isInstanceOf(InterruptedException.class);
  }

  @Test
  void aBlockedEnqueueThatIsInterruptedThrowsUncheckedAndKeepsTheFlag() throws Exception {
    Gate gate = rig.hold(queue);
    queue.handOver();
    Call producer =
        Call.blocked(
            () -> {
              assertThatThrownBy(() -> queue.enqueue(rig.step("refused")))
                  .isInstanceOf(CancellationException.class)
                  .hasCauseInstanceOf(InterruptedException.class);
              assertThat(Thread.interrupted()).isTrue();
            });
    producer.thread.interrupt();
    producer.join();
    gate.open();
    queue.synchronize();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aFutureContinuesOnAThreadThatMayBlock() throws Exception {
    Gate gate = rig.hold(queue);
    Gate blockedContinuation = rig.gate();
    Event event = queue.record();
    CompletableFuture<Void> blocking = event.toCompletableFuture().thenRun(blockedContinuation);
    CountDownLatch continued = new CountDownLatch(1);
    CompletableFuture<Thread> thread =
        event
            .toCompletableFuture()
            .thenApply(
                result -> {
                  continued.countDown();
                  return Thread.currentThread();
                });

    gate.open();
    blockedContinuation.awaitEntered();
    continued.await();
    assertThat(thread.get()).isNotIn(rig.threads);
    assertThat(blocking).isNotDone();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFutureCollectsItsFailure() throws Exception {
    SoftwareQueue<Runnable> roomy = executor.newQueue("roomy");
    Gate gate = rig.hold(roomy);
    roomy.enqueue(Rig.throwing(new RuntimeException()));
    Event event = roomy.record();
    CompletableFuture<Void> future = event.toCompletableFuture();
    gate.open();
    executor.close();

    assertThatThrownBy(future::get).hasCauseInstanceOf(CommandFailedException.class);
    assertThat(event.toCompletableFuture()).isCompletedExceptionally();
    assertThat(event.settled().toCompletableFuture()).isCompletedWithValue(null);
  }

  @Test
  void cancellingAFutureOnlyDetachesIt() throws Exception {
    Gate gate = rig.hold(queue);
    CompletableFuture<Void> future = queue.record().toCompletableFuture();
    assertThat(Rig.waitersOn(queue)).isEqualTo(1);
    future.cancel(true);
    assertThat(Rig.waitersOn(queue)).isZero();
    gate.open();
    queue.synchronize();
  }

  @Test
  void aTimedWaitForConsumptionSaysWhetherItCame() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> waited = stepped.executor.newQueue("q");
    waited.enqueue("only");
    assertThat(waited.awaitConsumed(Duration.ZERO)).isFalse();

    stepped.runAll(1);

    assertThat(waited.awaitConsumed(Duration.ZERO)).isTrue();
    Thread.currentThread().interrupt();
    assertThatThrownBy(waited::awaitConsumed).isInstanceOf(InterruptedException.class);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aWaitForConsumptionIsRefusedWhereItCouldNeverEnd() throws Exception {
    SoftwareQueue<Runnable> own = rig.start(1).queue("own").shared().open();
    List<Throwable> thrown = new CopyOnWriteArrayList<>();
    Runnable waits = () -> thrown.add(catchThrowable(own::awaitConsumed));
    own.enqueue(waits);
    own.callback(waits);

    own.synchronize();

    assertThat(thrown).hasSize(2).hasOnlyElementsOfType(IllegalStateException.class);
  }
}
