package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Labelled;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ModelClock;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.executor.Picture.Shape;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  private static final String HOSTILE =
      "\"},{\\\n\0\u001b[31m</script><b>&\u2028\ud800 \u00b5\ud83d\ude00";

  @RegisterExtension final Rig rig = new Rig();

  private final Trace trace = Trace.withCapacity(100_000);

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCommandIsEnqueuedDispatchedAndRunUnderItsLabel() throws Exception {
    SoftwareQueue<Runnable> queue = start(ModelClock.exact()).newQueue("upload", 1);
    queue.enqueue(Labelled.task("copy", Rig.NO_OP));
    queue.synchronize();
    queue.enqueue(Rig.NO_OP);
    queue.synchronize();

    Picture picture = new Picture(trace);

    assertThat(picture.in("queue upload"))
        .extracting(Shape::name)
        .containsSubsequence("enqueue copy", "dispatch 1", "enqueue Rig lambda", "dispatch 1");
    assertThat(picture.in("hardware queue 1"))
        .extracting(Shape::name, shape -> shape.detail("queue"))
        .containsExactly(tuple("copy", "upload"), tuple("Rig lambda", "upload"));
    assertThat(picture.metadata.get("dropped").getAsLong()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void arrowsRunFromAnEventToEachOfItsWaiters(boolean exclusive) throws Exception {
    WorkExecutor<Runnable> executor = rig.build(rig.builder(rig.newDevice(2)).trace(trace));
    SoftwareQueue<Runnable> source = executor.newQueue("source", 0);
    QueueBuilder<Runnable> options = executor.queue("waiter").hardwareQueue(1);
    SoftwareQueue<Runnable> waiter = (exclusive ? options.exclusive() : options.shared()).open();
    Timeline frames = Timeline.create("frames");
    Gate gate = rig.hold(source);
    Event event = source.record();
    source.signal(frames, 7);
    waiter.waitFor(event);
    waiter.waitFor(frames.at(5));
    Call blocked = Call.blocked(event::synchronize);

    gate.open();
    blocked.join();
    executor.close();

    assertThat(new Picture(trace).arrows())
        .contains(
            "event: queue 'source' at 1 -> waitFor queue 'source' at 1",
            "event: queue 'source' at 1 -> wait for queue 'source' at 1",
            "event: timeline 'frames' at 5 -> waitFor timeline 'frames' at 5");
  }

  @Test
  void aWaitThatIsStillOnShowsAndOneThatTimedOutGetsNoArrow() throws Exception {
    WorkExecutor<Runnable> executor = rig.build(rig.builder(rig.newDevice(1)).trace(trace));
    SoftwareQueue<Runnable> queue = executor.newQueue("held");
    Timeline never = Timeline.create("never");
    queue.waitFor(never.at(1));
    assertThat(queue.synchronize(Duration.ofMillis(1))).isFalse();

    new Picture(trace).only("waitFor timeline 'never' at 1 (no end recorded)");
    never.signal(1);
    executor.close();

    Picture after = new Picture(trace);
    after.only("waitFor timeline 'never' at 1");
    assertThat(after.arrows()).isEmpty();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void faultsSkipsAndBackPressureShow() throws Exception {
    SoftwareQueue<Runnable> queue =
        start(ModelClock.exact()).queue("work").capacity(3).shared().open();
    Gate gate = rig.hold(queue);
    queue.enqueueAll(List.of(Rig.throwing(new IllegalStateException("bad tile")), Rig.NO_OP));
    assertThat(queue.tryEnqueue(Rig.NO_OP, Duration.ofMillis(1))).isFalse();
    gate.open();
    Rig.failureOf(queue::synchronize);

    Picture picture = new Picture(trace);

    assertThat(picture.in("queue work"))
        .extracting(Shape::name)
        .contains(
            "fault: queue 'work' had a command fail at position 1: java.lang.IllegalStateException: bad tile",
            "skip 1")
        .filteredOn(name -> name.startsWith("enqueue"))
        .hasSize(3);
    assertThat(picture.only("wait for room in queue 'work'").process())
        .isEqualTo("waiting threads");
  }

  @ParameterizedTest
  @Tag(Rig.HOST_ONLY)
  @CsvSource({"true, by correlation", "false, by containment"})
  void devicesHoursApartShareTheHostsAxisWithinTheStatedUncertainty(
      boolean correlated, String method) throws Exception {
    ModelClock coarse = ModelClock.exact().withTick(Duration.ofNanos(1000)).withDriftPpm(40);
    SoftwareQueue<Runnable> first = start(coarse.withOffset(Duration.ofHours(5))).newQueue("first");
    SoftwareQueue<Runnable> second =
        start(coarse.withOffset(Duration.ofHours(-3))).newQueue("second");
    if (correlated) {
      first.correlate(Duration.ZERO, Duration.ofMillis(20));
      second.correlate(Duration.ZERO, Duration.ofMillis(20));
    }
    first.enqueue(Labelled.task("produce", Rig.NO_OP));
    second.waitFor(first.record());
    second.enqueue(Labelled.task("consume", Rig.NO_OP));
    second.recordTimed().synchronize();
    second.enqueue(Labelled.task("later", Rig.NO_OP));

    Picture picture = new Picture(trace);

    for (String name : List.of("produce", "consume", "timed event")) {
      Shape placed = picture.only(name);
      long slack = Long.parseLong(placed.detail("uncertainty in ns"));
      assertThat(placed.start())
          .isBetween(
              picture.only("enqueue " + name).start() - slack,
              picture.only("enqueue later").start() + slack);
      assertThat(placed.process()).containsPattern("^\u00b1[0-9.]+ \u00b5s .*" + method);
    }
    assertThat(picture.arrows())
        .contains(
            "event: queue 'first' at "
                + first.stats().accepted()
                + " -> waitFor queue 'first' at "
                + first.stats().accepted());
  }

  @Test
  void aDeviceWhoseClockStepsIsDrawnAsTheHostSawIt() throws Exception {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(builder -> builder.trace(trace), 1, Trait.IN_ORDER);
    SoftwareQueue<String> queue = stepped.executor.newQueue("work");
    for (long time : new long[] {1L << 50, 0}) {
      queue.enqueue("command");
      stepped.dispatch();
      Batch<String> batch = stepped.hardware(0).begin();
      batch.ran(0, time, time + 1);
      batch.completed();
    }

    assertThat(new Picture(trace).in("hardware queue 0"))
        .hasSize(2)
        .allMatch(span -> span.process().startsWith("as the host saw it"));
  }

  @Test
  void batchesThatOverlapGetRowsOfTheirOwn() throws Exception {
    SedDevice sed = SedDevice.stepped(SedRig.AB);
    WorkExecutor<Output> executor = rig.build(rig.builder(sed).trace(trace));
    executor.newQueue("early").enqueue(Output.on("a", 800));
    sed.advanceBy(0);
    executor.newQueue("late").enqueue(Output.on("b", 1600));
    sed.runToEnd();

    Picture picture = new Picture(trace);

    assertThat(List.of(picture.only("a").lane(), picture.only("b").lane()))
        .containsExactly("hardware queue 0", "hardware queue 0, row 2");
  }

  /** The build's reader from npm takes the file too. */
  @Test
  @Tag(Rig.HOST_ONLY)
  void namesStayText() throws Exception {
    WorkExecutor<Runnable> executor = start(ModelClock.exact());
    SoftwareQueue<Runnable> queue = executor.newQueue(HOSTILE, 0);
    SoftwareQueue<Runnable> waiter = executor.newQueue("waiter", 1);
    queue.enqueue(Labelled.task(HOSTILE, Rig.NO_OP));
    waiter.waitFor(queue.record());
    executor.close();

    Picture picture = new Picture(trace);
    trace.writeTo(Path.of("target", "awkward-names.json"));

    assertThat(picture.only("enqueue " + HOSTILE).lane()).isEqualTo("queue " + HOSTILE);
    assertThat(picture.only(HOSTILE).detail("queue")).isEqualTo(HOSTILE);
    assertThat(picture.text).matches("[\\n -~]*").doesNotContain("<", ">", "&");
  }

  @Test
  void itCountsWhatDoesNotFitAndCanStartAgain() throws Exception {
    Trace small = Trace.withCapacity(10);
    SoftwareQueue<String> queue =
        SteppedExecutor.ofLabels(builder -> builder.trace(small), 1).executor.newQueue("work");
    SteppedExecutor.fill(queue, 25);

    Picture full = new Picture(small);
    assertThat(full.in("queue work")).hasSize(10);
    assertThat(small.dropped()).isEqualTo(15);
    assertThat(full.only("the trace is full").process()).isEqualTo("15 records were dropped");

    small.restart();
    assertThat(new Picture(small).shapes).isEmpty();
    queue.enqueue("more");
    assertThat(new Picture(small).only("enqueue String").detail("position")).isEqualTo("25");
    assertThat(small.dropped()).isZero();
  }

  @Test
  @Tag(Rig.LENGTHY)
  void everyRecordOfManyThreadsIsKeptOrCountedThoughItIsReadMeanwhile() throws Exception {
    Trace small = Trace.withCapacity(5000);
    WorkExecutor<String> executor =
        SteppedExecutor.ofLabels(builder -> builder.trace(small), 1).executor;
    List<Call> producers =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    Call.start(
                        "other", () -> SteppedExecutor.fill(executor.newQueue("work"), 2000)))
            .toList();

    assertThat(new Picture(small).shapes.size()).isLessThanOrEqualTo(5001);
    for (Call producer : producers) {
      producer.join();
    }

    assertThat(new Picture(small).in("queue work").size() + small.dropped()).isEqualTo(8000);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aLabelThatThrowsAddsNothing() {
    class Unnamed implements Runnable, Labelled {
      @Override
      public void run() {}

      @Override
      public String label() {
        throw new UnsupportedOperationException();
      }
    }
    SoftwareQueue<Runnable> queue = start(ModelClock.exact()).newQueue("work");

    assertThatThrownBy(() -> queue.enqueueAll(List.of(Rig.NO_OP, new Unnamed())))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(queue.stats().accepted()).isZero();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void itKeepsNoCommandReachable() throws Exception {
    SoftwareQueue<Runnable> queue = start(ModelClock.exact()).newQueue("work");
    WeakReference<Runnable> command = new WeakReference<>(enqueueFresh(queue));
    queue.synchronize();

    Rig.until(
        () -> {
          System.gc();
          return command.refersTo(null);
        });
    assertThat(new Picture(trace).only("fresh").lane()).isEqualTo("hardware queue 0");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void itKeepsNoExceptionReachableAndCallsNoneOfItsCode() throws Exception {
    AtomicInteger asked = new AtomicInteger();
    WeakReference<Throwable> thrown = failWithASignalBehind(asked);

    Rig.until(
        () -> {
          System.gc();
          return thrown.refersTo(null);
        });
    assertThat(asked).hasValue(0);
    assertThat(new Picture(trace).text)
        .contains(
            "had a command fail at position 1: dev.fenceline.executor.TraceTest$",
            "signal timeline");
  }

  private WeakReference<Throwable> failWithASignalBehind(AtomicInteger asked) throws Exception {
    Throwable thrown =
        new IllegalStateException() {
          private static final long serialVersionUID = 1L;

          @Override
          public String getMessage() {
            return "asked " + asked.incrementAndGet();
          }
        };
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(HostDevice.withQueues(1)).trace(trace).build()) {
      SoftwareQueue<Runnable> queue = executor.newQueue("work");
      Gate gate = rig.hold(queue);
      queue.enqueue(Rig.throwing(thrown));
      queue.signal(Timeline.create("frames"), 1);
      gate.open();
      Rig.failureOf(queue::synchronize);
    }
    return new WeakReference<>(thrown);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aStuckCommandShowsAndACancelShowsOnceWhereItTookEffect() throws Exception {
    WorkExecutor<Runnable> executor = start(ModelClock.exact());
    SoftwareQueue<Runnable> queue = executor.newQueue("work", 0);
    rig.hold(queue);
    queue.enqueue(Rig.NO_OP);

    queue.cancel();
    queue.cancel();
    executor.newQueue("idle").cancel();

    Picture picture = new Picture(trace);
    assertThat(picture.in("hardware queue 0"))
        .extracting(Shape::name)
        .containsExactly("Gate (no end recorded)");
    assertThat(picture.shapes)
        .extracting(Shape::name)
        .filteredOn(name -> name.startsWith("fault"))
        .singleElement()
        .asString()
        .contains("'work' was cancelled at position 1");
  }

  @Test
  void aFullTraceEndsForAllThreadsAtOnce() throws Exception {
    Trace small = Trace.withCapacity(100);
    WorkExecutor<String> executor =
        SteppedExecutor.ofLabels(builder -> builder.trace(small), 1).executor;
    SoftwareQueue<String> quiet = executor.newQueue("quiet");
    SteppedExecutor.fill(quiet, 8);
    Call.start("busy", () -> SteppedExecutor.fill(executor.newQueue("busy"), 200)).join();

    quiet.enqueue("late");

    assertThat(new Picture(small).in("queue quiet")).hasSize(8);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aTaskOfTheExecutorServiceViewKeepsItsLabel() throws Exception {
    SoftwareQueue<Runnable> queue = start(ModelClock.exact()).queue("work").shared().open();
    ExecutorService service = SoftwareQueue.asExecutorService(queue);
    service.execute(Labelled.task("executed", Rig.NO_OP));
    service.submit(Labelled.task("submitted", Rig.NO_OP)).get();

    assertThat(new Picture(trace).in("queue work"))
        .extracting(Shape::name)
        .contains("enqueue executed", "enqueue submitted");
  }

  @Test
  void aMeteredEnqueueAllocatesNothing() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    SoftwareQueue<String> queue =
        SteppedExecutor.ofLabels(builder -> builder.trace(trace), 1)
            .executor
            .queue("work")
            .recordLatencies(Duration.ofNanos(10))
            .open();
    long least = Long.MAX_VALUE; // Linking and compiling allocate now and then.
    for (int spell = 0; spell < 8; spell++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 500; i++) {
        queue.enqueue("command");
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
  }

  @Test
  void aCapacityOutOfRangeIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Trace.withCapacity(0))
        .withMessageContaining("cannot be 0: use 1 to 16777216");
  }

  private WorkExecutor<Runnable> start(ModelClock clock) {
    return rig.build(rig.builder(HostDevice.withQueues(2, clock)).trace(trace));
  }

  private static Runnable enqueueFresh(SoftwareQueue<Runnable> queue) {
    Runnable command = Labelled.task("fresh", Rig.NO_OP);
    queue.enqueue(command);
    return command;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelOrAnAbortShowsOnceAndOnlyWhereItStopsWork(boolean aborts) throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(options -> options.trace(trace), 1);
    SoftwareQueue<String> idle = stepped.executor.newQueue("idle");
    SoftwareQueue<String> busy = stepped.executor.newQueue("busy");
    busy.enqueue("stopped");

    for (int repeat = 0; repeat < 2; repeat++) {
      if (aborts) {
        stepped.executor.abort();
      } else {
        idle.cancel();
        busy.cancel();
      }
    }

    assertThat(new Picture(trace).shapes)
        .filteredOn(shape -> shape.name().startsWith("fault"))
        .extracting(Shape::lane)
        .containsExactly("queue busy");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void eachCommandOfABatchIsDrawnUnderItsOwnLabel() throws Exception {
    SoftwareQueue<Runnable> queue = start(ModelClock.exact()).newQueue("q", 0);
    List<String> labels = List.of("one", "two", "three");
    queue.enqueueAll(labels.stream().map(label -> Labelled.task(label, Rig.NO_OP)).toList());
    queue.synchronize();

    assertThat(new Picture(trace).in("hardware queue 0")).map(Shape::name).isEqualTo(labels);
  }

  @Test
  void aWaitOnTheDeviceEndsInTheTraceAndShowsTheFailureThatItPassedOn() throws Exception {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(
            options -> options.trace(trace), 1, Trait.IN_ORDER, Trait.CAN_SKIP);
    SoftwareQueue<String> source = stepped.executor.newQueue("source");
    SoftwareQueue<String> dependant = stepped.executor.newQueue("dependant");
    source.enqueue("!fails");
    stepped.dispatch();
    dependant.waitFor(source.record());
    dependant.enqueue("skipped");

    stepped.runAll(1);

    assertThat(new Picture(trace).in("queue dependant"))
        .map(Shape::name)
        .contains("waitFor queue 'source' at 1")
        .anyMatch(name -> name.startsWith("fault: "));
  }

  @Test
  void aTimestampThatTheHostTakesShows() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(options -> options.trace(trace), 1);
    stepped.executor.newQueue("q").recordTimed();
    stepped.dispatch();

    assertThat(new Picture(trace).in("hardware queue 0")).map(Shape::name).contains("timed event");
  }

  @Test
  void aCancelShowsOnlyIfItIsWhatStoppedTheQueue() throws Exception {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(options -> options.trace(trace), 1);
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("q");
    queue.enqueue(Rig.NO_OP);

    for (int i = 0; i < 3; i++) {
      queue.cancel();
    }

    assertThat(new Picture(trace).shapes)
        .map(Shape::name)
        .filteredOn(name -> name.startsWith("fault"))
        .singleElement()
        .asString()
        .contains("cancelled");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void eachNodeOfAChainIsEnqueuedAndRunUnderItsOwnLabel() throws Exception {
    Graph.Builder<Runnable, String> chain = Graph.builder("chain");
    chain.add(Labelled.task("second", Rig.NO_OP), chain.add(Labelled.task("first", Rig.NO_OP)));
    SoftwareQueue<Runnable> queue = start(ModelClock.exact()).newQueue("q", 0);
    queue.enqueue(Labelled.task("before", Rig.NO_OP));

    chain.build().launch(queue, "").synchronize();

    Picture picture = new Picture(trace);
    assertThat(Stream.of("enqueue before", "enqueue first", "first", "second").map(picture::only))
        .isSortedAccordingTo(Comparator.comparingLong(Shape::start));
  }

  @Test
  void aBatchOfWhichTheDeviceTookNothingHasNoSpanOnIt() throws Exception {
    SteppedExecutor<String> driver = SteppedExecutor.ofLabels(options -> options.trace(trace), 1);
    SoftwareQueue<String> queue = driver.executor.newQueue("q");
    queue.enqueue("skipped");
    driver.dispatch();
    queue.cancel();

    driver.runDry();

    assertThat(new Picture(trace).in("queue q")).isNotEmpty();
    assertThat(new Picture(trace).in("hardware queue 0")).isEmpty();
  }

  @Test
  void aFailureFromAnotherExecutorShowsWhileItsWaitStillHolds() throws Exception {
    SteppedExecutor<String> other = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> source = other.executor.newQueue("source");
    source.enqueue("endless");
    other.dispatch();
    other.hardware(0).begin();
    SteppedExecutor<Runnable> traced = SteppedExecutor.ofHost(options -> options.trace(trace), 1);
    traced.executor.newQueue("waiter").waitFor(source.record());
    traced.runDry();

    ExecutorInternals.failAsStalled(source, 0, new Error("no end"));

    assertThat(new Picture(trace).in("queue waiter"))
        .map(Shape::name)
        .anyMatch(name -> name.startsWith("fault") && name.contains("no end"));
  }
}
