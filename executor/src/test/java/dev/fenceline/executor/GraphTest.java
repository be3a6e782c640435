package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.Labelled;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.executor.graph.Graph;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a launch does in its queue, on real threads. */
class GraphTest {
  @RegisterExtension final Rig rig = new Rig();

  private final Graph.Builder<Runnable, String> builder = Graph.builder("g");

  @Test
  void aLaunchIsOrderedInItsQueueAsOneCommand() throws Exception {
    Graph.Node top = builder.add(rig.step("top"));
    Graph.Node left = builder.bind(name -> rig.step(name + " left"), top);
    Graph.Node right = builder.callback(name -> rig.ran.add(name + " right"), top);
    builder.add(rig.step("bottom"), left, right);
    SoftwareQueue<Runnable> queue = rig.start(2).newQueue("q");

    queue.enqueue(rig.step("before"));
    builder.build().launch(queue, "my");
    queue.enqueue(rig.step("after"));
    queue.synchronize();

    assertThat(rig.ran)
        .startsWith("before", "top")
        .contains("my left", "my right")
        .endsWith("bottom", "after")
        .hasSize(6);
    assertThat(queue.stats().accepted()).isEqualTo(3);
  }

  @Test
  void independentBranchesRunAtOnceInEveryLaunch() throws Exception {
    CyclicBarrier all = new CyclicBarrier(3);
    Graph.Node top = builder.add(Rig.NO_OP);
    for (int i = 0; i < 3; i++) {
      builder.add(() -> meet(all), builder.add(Rig.NO_OP, top));
    }
    Graph<Runnable, String> graph = builder.build();
    SoftwareQueue<Runnable> queue = rig.start(3).newQueue("q");

    IntStream.range(0, 50).forEach(i -> graph.launch(queue, ""));

    assertThat(queue.synchronize(Duration.ofSeconds(20))).isTrue();
  }

  @Test
  void aPinnedNodeRunsOnItsHardwareQueueAndSoDoesAPinnedGraph() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(3);
    List<Thread> seen = new CopyOnWriteArrayList<>();
    Runnable note = () -> seen.add(Thread.currentThread());
    for (int index : List.of(2, 1, 0)) {
      executor.newQueue("direct", index).submit(note).join();
    }
    Graph.Builder<Runnable, String> inner = Graph.builder("inner");
    inner.add(note, inner.add(note)).pinnedTo(0);
    builder.include(inner.build(), builder.add(note).pinnedTo(2)).pinnedTo(1);

    builder.build().launch(executor.newQueue("q", 0), "").synchronize();

    assertThat(seen.subList(3, 6)).isEqualTo(seen.subList(0, 3));
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aFailureSkipsItsDependantsAloneAndNamesItsNode() throws Exception {
    ArithmeticException thrown = new ArithmeticException();
    Graph.Builder<Runnable, String> inner = Graph.builder("inner");
    inner.add(rig.step("dependant"), inner.add(Rig.throwing(thrown)).named("bad\nnode"));
    builder.add(rig.step("far dependant"), builder.include(inner.build()));
    builder.add(rig.step("independent"), builder.add(Rig.NO_OP));
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = executor.newQueue("q");

    CommandFailedException failure = Rig.failureOf(builder.build().launch(queue, "")::synchronize);

    assertThat(failure)
        .hasMessageStartingWith(
            "queue 'q' had node 'bad\\u000anode' of graph 'inner' in node 0 of graph 'g' fail at position 0")
        .hasCause(thrown);
    assertThat(rig.ran).containsExactly("independent");
    assertThat(executor.totals().failed()).isOne();
    assertThat(queue.reset()).isPresent();
    executor.close();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void severalFailuresAreOneExceptionOrEachGoToAHandler() throws Exception {
    IntStream.range(0, 3).forEach(i -> builder.add(Rig.throwing(new ArithmeticException())));
    Graph<Runnable, String> graph = builder.build();
    WorkExecutor<Runnable> executor = rig.start(2);
    List<CommandFailedException> reported = new CopyOnWriteArrayList<>();
    SoftwareQueue<Runnable> lenient =
        executor.queue("lenient").errorPolicy(ErrorPolicy.reportTo(reported::add)).open();
    SoftwareQueue<Runnable> counting =
        executor.queue("counting").errorPolicy(ErrorPolicy.failAtBarrier()).open();

    graph.launch(lenient, "").synchronize();

    assertThat(reported).extracting(Throwable::getMessage).hasSize(3).doesNotHaveDuplicates();
    for (SoftwareQueue<Runnable> queue : List.of(counting, executor.newQueue("strict"))) {
      CommandFailedException failure = Rig.failureOf(graph.launch(queue, "")::synchronize);
      assertThat(failure.furtherFailures()).isEqualTo(2);
      assertThat(failure).hasMessageContaining("of graph 'g'");
    }
    executor.close();
  }

  @Test
  void aRefusedLaunchLeavesNothingBehind() throws Exception {
    builder.add(rig.step("fixed"));
    builder.callback(rig.ran::add);
    builder.bind(name -> name.equals("null") ? null : rig.step(name.substring(1)));
    Graph<Runnable, String> graph = builder.build();
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(1).open();

    assertThatThrownBy(() -> graph.launch(queue, "")).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatNullPointerException()
        .isThrownBy(() -> graph.launch(queue, "null"))
        .withMessageContaining("node 2 of graph 'g'");
    Timeline gate = Timeline.create("gate");
    queue.waitFor(gate.at(1));
    assertThat(graph.tryLaunch(queue, "full")).isEmpty();
    Call interrupted = Call.blocked(() -> graph.launch(queue, "interrupted"));
    interrupted.thread.interrupt();
    assertThat(interrupted.thrown()).isInstanceOf(CancellationException.class);
    Call closing = Call.blocked(() -> graph.launch(queue, "closing"));
    queue.closeAsync();
    assertThat(closing.thrown()).hasMessageContaining("closed");
    gate.signal(1);
    queue.close();
    assertThatIllegalStateException().isThrownBy(() -> graph.launch(queue, "closed"));

    executor.close();
    assertThat(rig.ran).isEmpty();
    assertThat(Thread.getAllStackTraces().keySet()).noneMatch(rig.threads::contains);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelOrAnAbortStopsTheRestAndTheEventSettlesWithTheRunningNode(boolean aborts)
      throws Exception {
    Semaphore running = new Semaphore(0);
    Semaphore mayEnd = new Semaphore(0);
    Graph.Node slow =
        builder.add(
            () -> {
              running.release();
              mayEnd.acquireUninterruptibly();
            });
    builder.add(rig.step("branch"), slow);
    builder.callback(rig.ran::add, slow);
    Graph<Runnable, String> graph = builder.build();
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Event launched = graph.launch(queue, "first");
    graph.launch(queue, "second");
    running.acquire();

    if (aborts) {
      executor.abort();
    } else {
      queue.cancel();
    }

    assertThat(launched.settled().isComplete()).isFalse();
    mayEnd.release();
    launched.settled().synchronize();
    assertThat(Rig.failureOf(launched::synchronize))
        .hasCauseInstanceOf(CancellationException.class);
    assertThat(rig.ran).isEmpty();
    if (!aborts) {
      queue.reset();
      mayEnd.release();
      graph.launch(queue, "third").synchronize();
      assertThat(rig.ran).containsExactlyInAnyOrder("branch", "third");
    }
  }

  @Test
  void aCloseOrADrainRunsTheLaunchesThatHaveNotBegun() throws Exception {
    AtomicInteger ran = new AtomicInteger();
    Graph.Node top = builder.add(ran::incrementAndGet);
    IntStream.range(0, 3).forEach(i -> builder.add(ran::incrementAndGet, top));
    Graph<Runnable, String> graph = builder.build();
    for (boolean drains : List.of(false, true)) {
      WorkExecutor<Runnable> executor = rig.start(2);
      SoftwareQueue<Runnable> queue = executor.newQueue("q");
      Gate gate = rig.hold(queue);
      IntStream.range(0, 100).forEach(i -> graph.launch(queue, ""));
      Call closing =
          Call.start(
              "closing", drains ? () -> executor.drain(Duration.ofMinutes(1)) : executor::close);
      Rig.until(() -> !executor.isHealthy());

      gate.open();
      closing.join();

      assertThat(ran.getAndSet(0)).isEqualTo(400);
    }
  }

  @Test
  void manyThreadsLaunchOneGraphOnASharedQueueAndOnTheirOwn() throws Exception {
    Graph.Builder<Runnable, int[]> sums = Graph.builder("sums");
    Graph.Node top = sums.bind(cells -> () -> cells[0]++);
    Graph.Node[] middle = new Graph.Node[18];
    Arrays.setAll(middle, i -> sums.bind(cells -> () -> cells[i + 1] = cells[0], top));
    sums.bind(cells -> () -> cells[19] = Arrays.stream(cells, 1, 19).sum(), middle);
    Graph<Runnable, int[]> graph = sums.build();
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> shared = executor.queue("shared").shared().capacity(8).open();
    List<int[]> results = IntStream.range(0, 4).mapToObj(i -> new int[20]).toList();

    List<Call> producers = new ArrayList<>();
    for (int[] cells : results) {
      SoftwareQueue<Runnable> queue = producers.size() < 2 ? shared : executor.newQueue("own");
      producers.add(
          Call.start(
              "client", () -> IntStream.range(0, 500).forEach(i -> graph.launch(queue, cells))));
    }
    for (Call producer : producers) {
      producer.join();
    }
    executor.synchronize();

    assertThat(results).allMatch(cells -> cells[19] == 18 * 500);
  }

  @Test
  void aCallbackMayBlockOnAnotherQueueAndIsRefusedAWaitForItsOwnLaunch() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    builder.callback(
        name -> {
          executor.newQueue("other").submit(rig.step("other")).join();
          queue.close();
        });

    CommandFailedException failure = Rig.failureOf(builder.build().launch(queue, "")::synchronize);

    assertThat(failure.getCause()).hasMessageContaining("the very callback");
    assertThat(rig.ran).containsExactly("other");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.HOST_ONLY)
  void theWatchdogNamesAStuckNodeAndFailsItsLaunch(boolean isCallback) throws Exception {
    Gate gate = rig.gate();
    Graph.Node first = builder.add(Rig.NO_OP);
    Graph.Node stuck =
        isCallback ? builder.callback(name -> gate.run(), first) : builder.add(gate, first);
    builder.add(rig.step("behind"), stuck.named("stuck"));
    WorkExecutor<Runnable> executor =
        rig.build(
            rig.builder(rig.newDevice(2)).watchdog(Watchdog.failAfter(Duration.ofMillis(300))));
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.enqueue(Rig.NO_OP);
    Event launched = builder.build().launch(queue, "");
    gate.awaitEntered();

    CommandFailedException failure = Rig.failureOf(launched::synchronize);

    assertThat(failure.getCause())
        .isInstanceOf(StallException.class)
        .hasMessageContainingAll("queue 'q' has stood at position 1", "node 'stuck' of graph 'g'");
    assertThat(executor.dump())
        .contains(
            "a launch of graph 'g', which has yet to settle node", "at node 'stuck' of graph 'g'");
    assertThat(launched.settled().isComplete()).isFalse();
    gate.open();
    launched.settled().synchronize();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aQueueBehindANodeThatWasGivenUpIsFailedToo() throws Exception {
    Gate gate = rig.gate();
    builder.add(gate);
    WorkExecutor<Runnable> executor =
        rig.build(
            rig.builder(rig.newDevice(1)).watchdog(Watchdog.failAfter(Duration.ofMillis(100))));
    builder.build().launch(executor.newQueue("stuck"), "");
    gate.awaitEntered();
    SoftwareQueue<Runnable> behind = executor.newQueue("behind");
    behind.enqueue(Rig.NO_OP);

    assertThat(Rig.failureOf(behind::synchronize).getCause()).hasMessageContaining("given up");
  }

  @Test
  void aCloseGivesUpOnAWaitThatACallbackNodeIsBlockedBehind() {
    WorkExecutor<Runnable> executor =
        rig.build(rig.builder(rig.newDevice(1)).closeGracePeriod(Duration.ofMillis(20)));
    SoftwareQueue<Runnable> held = executor.newQueue("held");
    held.waitFor(Timeline.create("never").at(1));
    builder.callback(name -> rig.ran.add(Rig.failureOf(held::synchronize).queueName()));
    builder.build().launch(executor.newQueue("q"), "");

    assertThat(Rig.failureOf(executor::close).queueName()).isEqualTo("held");
    assertThat(rig.ran).containsExactly("held");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void onATimedDeviceEachOutputIsInTimeAndACloseWaitsForACallbackNode() throws Exception {
    SedDevice sed = SedDevice.stepped(SedConfig.of("a", "b"));
    WorkExecutor<Output> executor = rig.build(rig.builder(sed));
    Gate gate = rig.gate();
    Graph.Builder<Output, String> outputs = Graph.builder("outputs");
    outputs.add(Output.on("a", 90_000));
    Graph.Node early = outputs.add(Output.on("b", 10_000));
    outputs.add(Output.on("b", 30_000), outputs.callback(name -> gate.run(), early));
    Event launched = outputs.build().launch(executor.newQueue("q"), "");

    Call closing = Call.start("closing", executor::close);
    gate.awaitEntered();
    closing.awaitMoreLooks();
    gate.open();
    closing.join();

    assertThat(launched.isComplete()).isTrue();
    assertThat(launched.failure()).isEmpty();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aTraceAndADecoratorSeeEachNode() throws Exception {
    ThreadLocal<String> context = new ThreadLocal<>();
    Trace trace = Trace.withCapacity(1000);
    WorkExecutor<Runnable> executor =
        rig.build(
            rig.builder(HostDevice.withQueues(2))
                .trace(trace)
                .taskDecorator(
                    task -> {
                      String captured = context.get();
                      return () -> {
                        rig.ran.add(captured);
                        task.run();
                      };
                    }));
    builder.callback(name -> {}, builder.add(Labelled.task("first", Rig.NO_OP)));
    builder.bind(name -> Rig.NO_OP).named("second");
    context.set("mine");

    builder.build().launch(executor.newQueue("q"), "").synchronize();

    assertThat(rig.ran).containsExactly("mine", "mine", "mine");
    StringWriter json = new StringWriter();
    trace.writeTo(json);
    assertThat(json.toString())
        .contains("\"first\"", "\"second\"", "a launch of graph 'g'", "q, graph lane");
  }

  @Test
  void anExclusiveQueueLaunchesAndNoLaunchEntersAnothersHardwareQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> mine = executor.queue("mine").hardwareQueue(0).exclusive().open();
    rig.hold(executor.queue("theirs").hardwareQueue(1).exclusive().open());
    IntStream.range(0, 4).forEach(i -> builder.add(rig.step("node")));
    Graph.Builder<Runnable, String> pinned = Graph.builder("pinned");
    pinned.add(Rig.NO_OP).pinnedTo(1);

    builder.build().launch(mine, "").synchronize();

    assertThat(rig.ran).hasSize(4);
    assertThatIllegalStateException()
        .isThrownBy(() -> pinned.build().launch(mine, ""))
        .withMessageContaining("hardware queue 1, which another queue");
    mine.close();
    executor.queue("next").hardwareQueue(0).exclusive().open();
  }

  @Test
  void neitherAQueueThatHasLaunchedNorAnArgumentIsKept() throws Exception {
    Graph.Builder<Runnable, Object> two = Graph.builder("two");
    IntStream.range(0, 2)
        .forEach(i -> two.bind(argument -> () -> assertThat(argument).isNotNull()));
    Graph<Runnable, Object> graph = two.build();
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Object argument = new Object();
    WeakReference<Object> toArgument = new WeakReference<>(argument);
    WeakReference<Object> toQueue = new WeakReference<>(queue.control());

    graph.launch(queue, argument).synchronize();
    argument = null;

    Rig.untilCollected(toArgument);
    assertThat(executor.totals().queues()).isOne();
    queue = null;
    Rig.untilCollected(toQueue);
  }

  @Test
  void badInputIsRefusedWithItsRemedy() {
    Graph.Node foreign = Graph.<Runnable, String>builder("other").add(Rig.NO_OP);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.add(Rig.NO_OP, foreign))
        .withMessageContaining("node 0 of graph 'other' is of another builder");
    assertThatIllegalStateException().isThrownBy(() -> builder.callback(name -> {}).pinnedTo(0));
    Graph.Node node = builder.add(Rig.NO_OP).pinnedTo(2);
    assertThatIllegalArgumentException().isThrownBy(() -> node.pinnedTo(-1));
    Graph<Runnable, String> graph = builder.build();
    assertThatIllegalStateException().isThrownBy(() -> node.named("late"));
    assertThatIllegalStateException().isThrownBy(() -> builder.add(Rig.NO_OP));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> graph.launch(rig.start(2).newQueue("q"), ""))
        .withMessageContaining(
            "node 1 of graph 'g' is pinned to hardware queue 2, and the device has 2");

    Graph<Runnable, String> doubled = graph;
    for (int level = 0; level < 21; level++) {
      Graph.Builder<Runnable, String> outer = Graph.builder("doubled");
      outer.include(doubled, outer.include(doubled));
      doubled = outer.build();
    }
    Graph<Runnable, String> huge = doubled;
    Graph.Builder<Runnable, String> last = Graph.builder("last");
    last.include(huge);
    assertThatIllegalStateException()
        .isThrownBy(() -> last.include(huge))
        .withMessageContaining("10000000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chain", "fan", "layers", "nested", "failing"})
  @Tag(Rig.LENGTHY)
  @Tag(Rig.HOST_ONLY)
  void aMillionNodesOfAnyShapeAreBuiltAndRun(String shape) throws Exception {
    int size = shape.equals("failing") ? 100_000 : 1_000_000;
    LongAdder ran = new LongAdder();
    Runnable count = ran::increment;
    ArithmeticException thrown = new ArithmeticException();
    Graph.Node[] nodes = new Graph.Node[size];
    Graph<Runnable, String> nested = Graph.<Runnable, String>builder("empty").build();
    for (int i = 0; i < size; i++) {
      switch (i < 1000 && shape.equals("layers")
          ? "roots"
          : i == 0 && !shape.equals("nested") ? "roots" : shape) {
        case "roots" -> nodes[i] = builder.add(count);
        case "chain" -> nodes[i] = builder.add(count, nodes[i - 1], nodes[i / 2], nodes[0]);
        case "fan" -> nodes[i] = builder.add(count, nodes[0]);
        case "layers" ->
            nodes[i] = builder.add(count, nodes[i - 1000], nodes[(i / 1000 - 1) * 1000]);
        case "failing" -> nodes[i] = builder.add(Rig.throwing(thrown), nodes[0]);
        default -> {
          Graph.Builder<Runnable, String> outer = Graph.builder("level");
          outer.add(count, outer.include(nested));
          nested = outer.build();
        }
      }
    }
    builder.include(nested);

    Event launched = builder.build().launch(rig.start(2).newQueue("q"), "");

    if (shape.equals("failing")) {
      assertThat(Rig.failureOf(launched::synchronize).furtherFailures()).isEqualTo(size - 2);
    } else {
      launched.synchronize();
      assertThat(ran.sum()).isEqualTo(size);
    }
  }

  private static void meet(CyclicBarrier barrier) {
    assertThat(catchThrowable(barrier::await)).isNull();
  }
}
