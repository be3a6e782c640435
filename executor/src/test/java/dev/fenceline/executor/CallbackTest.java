package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallbackTest {
  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException boom = new RuntimeException("boom");
  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q");
  private final SoftwareQueue<Runnable> neighbour = executor.queue("neighbour").shared().open();

  /** An executor that runs nothing until the test does. */
  private final BlockingQueue<Runnable> handedOver = new LinkedBlockingQueue<>();

  @Test
  void aCallbackRunsInQueueOrderOnTheChosenExecutor() throws Exception {
    Gate gate = rig.hold(queue);
    queue.enqueue(rig.step("before"));
    queue.callback(rig.step("callback"), handedOver::add);
    Event covering = queue.record();
    queue.enqueue(rig.step("after"));
    assertThat(handedOver).isEmpty();
    gate.open();

    Runnable task = handedOver.take();
    assertThat(covering.isComplete()).isFalse();
    task.run();

    queue.synchronize();
    assertThat(rig.ran).containsExactly("before", "callback", "after");
  }

  @Test
  void aCallbackThatBlocksHoldsOnlyItsOwnQueueEvenIfThatIsFenced() throws Exception {
    Gate blocked = rig.gate();
    queue.enqueue(Rig.NO_OP);
    queue.callback(blocked, Runnable::run);
    queue.enqueue(rig.step("fenced"));
    Event fence = queue.fence();
    blocked.awaitEntered();

    neighbour.enqueue(rig.step("neighbour"));
    neighbour.callback(rig.step("its callback"), Runnable::run);
    neighbour.synchronize();
    blocked.open();

    fence.synchronize();
    assertThat(rig.ran).containsExactly("neighbour", "its callback", "fenced");
  }

  @Test
  void aCallbackMayUseTheWholeApi() throws Exception {
    Event earlier = queue.record();
    FutureTask<Boolean> body =
        new FutureTask<>(
            () -> {
              earlier.synchronize();
              try (SoftwareQueue<Runnable> inner = executor.newQueue("inner")) {
                inner.enqueue(rig.step("inner"));
                inner.callback(rig.step("nested"));
                inner.synchronize();
              }
              return true;
            });

    queue.callback(body);

    assertThat(body.get()).isTrue();
    assertThat(rig.ran).containsExactly("inner", "nested");
  }

  @Test
  void aCallbacksWaitForItsOwnQueueIsRefusedAndChangesNothing() throws Exception {
    SoftwareQueue<Runnable> own = executor.queue("own").shared().capacity(1).open();
    List<Throwable> refusals = new CopyOnWriteArrayList<>();
    List<Call.Body> calls =
        List.of(
            own::synchronize,
            own::close,
            executor::synchronize,
            executor::close,
            () -> own.enqueue(Rig.NO_OP),
            () -> Event.allOf(own.record()).synchronize());

    own.callback(() -> calls.forEach(call -> refusals.add(catchThrowable(call::run))));
    own.synchronize();

    assertThat(refusals)
        .hasSameSizeAs(calls)
        .allSatisfy(
            refusal ->
                assertThat(refusal)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("'own'", "callback"));
    own.enqueue(Rig.NO_OP);
    executor.synchronize();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallbackThatThrowsOrIsRejectedFailsItsQueue(boolean rejected) throws Exception {
    Gate gate = rig.hold(queue);
    queue.callback(Rig.throwing(boom), task -> (rejected ? Rig.throwing(boom) : task).run());
    queue.callback(rig.step("skipped"));
    queue.enqueue(rig.step("skipped"));
    gate.open();

    assertThat(Rig.failureOf(queue::synchronize))
        .hasCause(boom)
        .hasMessage("queue 'q' had a callback fail at position 1");
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aCancelDropsACallbackThatItsExecutorIsSittingOn() throws Exception {
    queue.callback(rig.step("dropped"), handedOver::add);
    Runnable task = handedOver.take();

    queue.cancel();

    Rig.failureOf(queue::synchronize);
    task.run();
    assertThat(rig.ran).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunningCallbackSettlesOnlyWhenItReturns(boolean abort) throws Exception {
    Gate running = rig.gate();
    queue.callback(running);
    running.awaitEntered();
    Event covering = queue.record();

    if (abort) {
      executor.abort();
    } else {
      queue.cancel();
    }

    assertThat(covering.isComplete()).isEqualTo(abort);
    assertThat(covering.settled().isComplete()).isFalse();
    running.open();
    covering.settled().synchronize();
  }

  @Test
  void closeWaitsForACallback() {
    queue.callback(rig.step("callback"));

    executor.close();

    assertThat(rig.ran).containsExactly("callback");
  }

  @Test
  void aSkippedCallbackLeavesTheCommandsBeforeTheFailureToRun() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> manual = stepped.executor.newQueue("manual");
    Timeline failed = Timeline.create("failed");
    manual.enqueue("before");
    manual.waitFor(failed.at(1));
    manual.callback(rig.step("skipped"));
    failed.fail(boom);

    stepped.runAll(1);

    assertThat(stepped.device.ran).containsExactly("before");
    assertThat(Rig.failureOf(manual::synchronize)).hasCause(boom);
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aDumpSaysWhetherACallbackHasBegunAndWhere() throws Exception {
    Gate gate = rig.gate();
    queue.callback(gate, handedOver::add);
    Runnable task = handedOver.take();
    assertThat(executor.dump()).contains("a callback that has not begun");

    Call.start("caller", task::run);
    gate.awaitEntered();

    assertThat(executor.dump()).containsPattern("a callback on thread .caller");
  }
}
