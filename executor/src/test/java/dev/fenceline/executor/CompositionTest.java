package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Events of other executors, of stages, and of several sources at once. */
class CompositionTest {
  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException boom = new RuntimeException("boom");
  private final WorkExecutor<Runnable> executor = rig.start(2);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);

  @Test
  void devicesWithDifferentCommandTypesFormOnePipeline() throws Exception {
    SteppedExecutor<String> printer = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> pages = printer.executor.newQueue("pages");
    Gate gate = rig.hold(queue);
    Event rendered = queue.record();
    pages.waitFor(rendered);
    pages.enqueue("page");
    queue.waitFor(pages.record());
    queue.enqueue(rig.step("bound"));

    printer.runAll(1);
    assertThat(printer.device.ran).isEmpty();
    gate.open();
    Rig.until(() -> printer.runAll(1) > 0);

    queue.synchronize();
    assertThat(printer.device.ran).containsExactly("page");
    assertThat(rig.ran).containsExactly("bound");
  }

  @Test
  void anAbortElsewhereFailsADependantAtOnceAndSettlesItLater() throws Exception {
    WorkExecutor<Runnable> elsewhere = rig.start(1);
    SoftwareQueue<Runnable> source = elsewhere.newQueue("source");
    Gate stuck = rig.hold(source);
    Gate own = rig.hold(queue);
    Event before = queue.record();
    queue.waitFor(source.record());
    queue.enqueue(rig.step("skipped"));
    Event after = queue.record();
    SoftwareQueue<Runnable> next = executor.queue("next").hardwareQueue(1).exclusive().open();
    next.waitFor(after);
    Call waiter = Call.blocked(next::synchronize);

    elsewhere.abort();

    assertThat(after.isComplete()).as("its own earlier command is still running").isFalse();
    own.open();
    before.synchronize();
    assertThat(Rig.failureOf(after::synchronize).queueName()).isEqualTo("source");
    assertThat(waiter.thrown()).hasCauseInstanceOf(CancellationException.class);
    assertThat(next.record().settled().isComplete()).isFalse();

    queue.reset();
    assertThat(queue.record().isComplete()).as("a sound event is never early").isFalse();
    queue.enqueue(rig.step("behind the same wait"));
    assertThat(Rig.failureOf(queue::synchronize).queueName()).isEqualTo("source");
    stuck.open();
    queue.record().settled().synchronize();
    queue.reset();
    queue.enqueue(rig.step("after the reset"));
    queue.synchronize();
    next.record().settled().synchronize();
    assertThat(rig.ran).containsExactly("after the reset");
  }

  @Test
  void aStageHoldsAQueueUntilItCompletes() throws Exception {
    CompletableFuture<String> stage = new CompletableFuture<>();
    queue.waitFor(Event.from(stage.minimalCompletionStage()));
    queue.enqueue(rig.step("ran"));
    assertThat(queue.synchronize(Duration.ofMillis(1))).isFalse();

    stage.complete("done");

    queue.synchronize();
    assertThat(rig.ran).containsExactly("ran");
  }

  @Test
  void aStagesFailureIsTheCauseWithNoWrapper() {
    CompletableFuture<String> stage = new CompletableFuture<>();
    queue.waitFor(Event.from(stage.thenApply(String::trim)));
    queue.enqueue(rig.step("skipped"));

    stage.completeExceptionally(boom);

    assertThat(Rig.failureOf(queue::synchronize).getCause()).isSameAs(boom);
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void allOfWaitsForEveryPartAndReportsEveryFailure() throws Exception {
    Timeline failed = Timeline.create("failed");
    CompletableFuture<String> stage = new CompletableFuture<>();
    Gate gate = rig.hold(queue);
    Event all =
        Event.allOf(failed.at(1), Event.allOf(queue.record(), Event.from(stage)), failed.at(2));
    SoftwareQueue<Runnable> dependant =
        executor.queue("dependant").hardwareQueue(1).capacity(2).open();
    dependant.waitFor(all);
    dependant.enqueue(rig.step("skipped"));
    CompletableFuture<Void> future = all.toCompletableFuture();
    Call waiter = Call.blocked(all::synchronize);

    failed.fail(boom);
    stage.cancel(false);
    assertThat(all.isComplete()).isFalse();
    assertThat(dependant.record().isComplete()).isFalse();
    gate.open();

    assertThat(waiter.thrown()).hasCause(boom);
    assertThat(waiter.thrown().getSuppressed())
        .singleElement()
        .matches(other -> other.getCause() instanceof CancellationException);
    assertThatThrownBy(future::join).hasRootCause(boom);
    assertThat(Rig.failureOf(dependant::synchronize)).hasCause(boom);
    assertThat(rig.ran).isEmpty();
    all.settled().synchronize();
  }

  @Test
  void allOfNothingIsComplete() throws Exception {
    queue.waitFor(Event.allOf());

    assertThat(queue.synchronize(Duration.ofMinutes(1))).isTrue();
    assertThat(Event.allOf(List.of()).toCompletableFuture()).isCompleted();
  }

  @Test
  void allOfInALoopHoldsOnlyWhatIsPending() {
    Timeline timeline = Timeline.create("t");
    Event all = Event.allOf();
    for (int value = 1; value <= 1000; value++) {
      timeline.signal(value - 1);
      all = Event.allOf(all, all, timeline.at(value));
    }

    assertThat(all.point().leaves()).hasSize(1);
    assertThat(all.isComplete()).isFalse();
  }

  @Test
  void cancellingAFutureDetachesItFromEveryPart() throws Exception {
    Timeline timeline = Timeline.create("t");
    Gate gate = rig.hold(queue);
    Event all = Event.allOf(queue.record(), timeline.at(1));

    all.toCompletableFuture().cancel(true);

    assertThat(Rig.waitersOn(queue) + timeline.line().waiterCount()).isZero();
    gate.open();
    timeline.signal(1);
    all.synchronize();
  }

  @Test
  void aContinuationNeverRunsOnTheThreadThatSignals() {
    Timeline timeline = Timeline.create("t");
    CompletableFuture<Thread> ranOn =
        timeline.at(1).toCompletableFuture().thenApply(done -> Thread.currentThread());

    queue.enqueue(() -> timeline.signal(1));

    Rig.until(ranOn::isDone);
    assertThat(ranOn.join().getName()).isEqualTo("fenceline-helper");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCloseThrowsAnotherExecutorsFailureThatSkippedItsCommands() {
    WorkExecutor<Runnable> elsewhere = rig.start(1);
    SoftwareQueue<Runnable> source = elsewhere.newQueue("source");
    Timeline go = Timeline.create("go");
    source.waitFor(go.at(1));
    source.enqueue(Rig.throwing(boom));
    queue.waitFor(source.record());
    queue.enqueue(Rig.NO_OP);
    go.signal(1);

    assertThat(Rig.failureOf(executor::close)).hasCause(boom);
    elsewhere.close();
  }
}
