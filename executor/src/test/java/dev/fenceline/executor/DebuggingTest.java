package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.core.CallableCommand;
import dev.fenceline.executor.core.DecoratedTask;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The synchronous mode, and the recording of enqueue sites. */
class DebuggingTest {
  @RegisterExtension final Rig rig = new Rig();
  private final RuntimeException boom = new RuntimeException("boom");
  private final WorkExecutor<Runnable> executor = rig.start(2);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachWayOfAddingFinishesItsWork(boolean shared) throws Exception {
    QueueBuilder<Runnable> builder = executor.queue("q").synchronous();
    SoftwareQueue<Runnable> queue = (shared ? builder.shared() : builder).open();
    Timeline timeline = Timeline.create("t");
    Gate gate = rig.gate();
    Call slow =
        Call.looking(
            () -> {
              queue.enqueue(gate);
              queue.handOver();
            });
    gate.open();
    slow.join();

    queue.tryEnqueue(rig.step("a"));
    assertThat(rig.ran).hasSize(1);
    queue.tryEnqueue(rig.step("b"), Duration.ofMinutes(1));
    assertThat(rig.ran).hasSize(2);
    queue.enqueueAll(List.of(rig.step("c"), rig.step("d")));
    assertThat(rig.ran).hasSize(4);
    queue.signal(timeline, 1);
    assertThat(timeline.value()).isOne();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFailureIsThrownAtItsCauseOnEveryQueueOfASynchronousExecutor() {
    WorkExecutor<Runnable> debugged =
        rig.build(rig.builder(HostDevice.withQueues(1)).synchronous());
    SoftwareQueue<Runnable> queue = debugged.newQueue("q");

    assertThat(Rig.failureOf(() -> queue.enqueue(Rig.throwing(boom)))).hasCause(boom);

    debugged.close();
  }

  @Test
  void workBehindAnUnmetWaitRunsWhenThatIsMet() throws Exception {
    SoftwareQueue<Runnable> queue =
        executor.queue("q").hardwareQueue(0).exclusive().synchronous().open();
    SoftwareQueue<Runnable> source = executor.newQueue("source", 1);
    Timeline timeline = Timeline.create("t");
    Gate gate = rig.hold(source);
    queue.waitFor(source.record());
    queue.enqueue(rig.step("first"));
    queue.waitFor(timeline.at(1));
    queue.enqueue(rig.step("second"));
    assertThat(rig.ran).isEmpty();

    gate.open();
    timeline.signal(1);
    Rig.until(() -> rig.ran.size() == 2);

    queue.enqueue(rig.step("third"));
    assertThat(rig.ran).containsExactly("first", "second", "third");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aCallbackOnTheCallersOwnLoopDoesNotDeadlockIt() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").synchronous().open();
    BlockingQueue<Runnable> loop = new LinkedBlockingQueue<>();
    queue.callback(rig.step("callback"), loop::add);
    queue.enqueue(rig.step("command"));

    loop.take().run();

    queue.synchronize();
    assertThat(rig.ran).containsExactly("callback", "command");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCommandMayEnqueueInSynchronousMode() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().synchronous().open();

    queue.enqueue(() -> queue.enqueue(rig.step("nested")));

    queue.synchronize();
    assertThat(rig.ran).containsExactly("nested");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.HOST_ONLY)
  void aFailurePointsAtTheLineThatEnqueuedItEvenThroughAWait(boolean shared) throws Exception {
    QueueBuilder<Runnable> builder = executor.queue("q").capacity(4).recordEnqueueSites();
    SoftwareQueue<Runnable> queue = (shared ? builder.shared() : builder).open();
    SoftwareQueue<Runnable> dependant = executor.newQueue("dependant");
    IntStream.range(0, 10).forEach(i -> queue.enqueue(Rig.NO_OP));
    queue.synchronize();
    Gate gate = rig.hold(queue);
    int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
    List.of(Rig.throwing(boom)).forEach(queue::enqueue);
    queue.enqueue(Rig.NO_OP);
    dependant.waitFor(queue.record());
    gate.open();

    CommandFailedException failure = Rig.failureOf(dependant::synchronize);

    assertThat(failure).hasMessageContainingAll("enqueued at", "DebuggingTest.java:" + line);
    assertThat(failure.getSuppressed()[0].getStackTrace())
        .noneMatch(frame -> frame.getClassName().endsWith("Producer"))
        .anyMatch(frame -> frame.getLineNumber() == line);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aSynchronousCallOnASharedQueueThrowsNoOtherThreadsFailure() throws Exception {
    SoftwareQueue<Runnable> queue =
        executor.queue("q").shared().synchronous().errorPolicy(ErrorPolicy.failAtBarrier()).open();
    Call failing =
        Call.start(
            "failing",
            () ->
                IntStream.range(0, 500)
                    .forEach(i -> Rig.failureOf(() -> queue.enqueue(Rig.throwing(boom)))));

    for (int i = 1; i <= 500; i++) {
      queue.enqueue(rig.step("sound"));
      assertThat(rig.ran.size()).isEqualTo(i);
    }

    failing.join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"submit", "callback", "launch"})
  void aSynchronousCallWaitsForAsLongAsItsWorkRuns(String call) throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().synchronous().open();
    Gate gate = rig.gate();
    Graph.Builder<Runnable, String> graph = Graph.builder("g");
    graph.add(gate);

    Call caller =
        Call.start(
            call,
            () -> {
              switch (call) {
                case "submit" -> assertThat(queue.submit(gate)).isNotNull();
                case "callback" -> queue.callback(gate);
                default -> graph.build().launch(queue, "");
              }
            });

    Rig.until(() -> caller.isIn("awaitConsumed"));
    gate.open();
    caller.join();
  }

  @Test
  void aSynchronousCallbackIsFinishedTooAndThrowsAtItsCause() {
    SoftwareQueue<Runnable> queue = executor.queue("q").synchronous().open();

    assertThat(Rig.failureOf(() -> queue.callback(Rig.throwing(boom)))).hasCause(boom);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFailureBehindAWaitIsThrownByTheNextCallAndHidesNoLaterOne() {
    SoftwareQueue<Runnable> queue =
        executor.queue("q").synchronous().errorPolicy(ErrorPolicy.failAtBarrier()).open();
    Timeline timeline = Timeline.create("t");
    queue.waitFor(timeline.at(1));
    queue.enqueue(Rig.throwing(boom));
    timeline.signal(1);

    assertThat(Rig.failureOf(() -> queue.enqueue(Rig.NO_OP)).position()).isOne();
    assertThat(Rig.failureOf(() -> queue.enqueue(Rig.throwing(boom))).position()).isEqualTo(3);
  }

  @Test
  void anEnqueueWithATimeoutThatHadToWaitForRoomIsSynchronousToo() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> full = stepped.executor.queue("full").capacity(1).synchronous().open();
    Timeline go = Timeline.create("go");
    full.waitFor(go.at(1));
    full.handOver();
    Call producer = Call.start("producer", () -> full.tryEnqueue("!fails", Duration.ofMinutes(1)));
    Rig.until(() -> producer.isIn("park"));

    go.signal(1);
    Rig.until(
        () -> {
          stepped.runDry();
          return producer.isDone();
        });

    assertThat(producer.thrown()).isInstanceOf(CommandFailedException.class);
  }

  @Test
  void aDecoratedTaskOrACallableIsDescribedAsItself() {
    Runnable task = Rig.NO_OP;
    Callable<String> callable = () -> "value";

    assertThat(new DecoratedTask(task, inner -> () -> {})).hasToString(task.toString());
    assertThat(new CallableCommand<>(callable)).hasToString(callable.toString());
  }

  @Test
  void aSynchronousCallGoesOnWaitingThoughAnUnmetWaitFollowsItsCommand() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("q").shared().synchronous().open();
    Gate gate = rig.gate();
    Call call = Call.looking(() -> queue.enqueue(gate));

    queue.waitFor(Timeline.create("never").at(1));

    call.awaitMoreLooks();
    gate.open();
    call.join();
  }
}
