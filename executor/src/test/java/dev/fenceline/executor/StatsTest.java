package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.Trait;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void theGaugesAndTotalsFollowTheQueue() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(2, Trait.IN_ORDER, Trait.CAN_SKIP);
    SoftwareQueue<String> queue = stepped.executor.newQueue("work", 1);
    queue.enqueueAll(List.of("a", "!b", "c", "d", "e"));
    stepped.dispatch();
    assertThat(numbersOf(queue.stats())).containsExactly(5L, 2L, 5L, 0L, 0L, 0L);

    while (!stepped.hardware(1).batches.isEmpty()) {
      stepped.hardware(1).runNext();
    }

    assertThat(stepped.executor.stats())
        .singleElement()
        .satisfies(
            stats -> {
              assertThat(numbersOf(stats)).containsExactly(0L, 0L, 5L, 5L, 1L, 3L);
              assertThat(stats.name() + stats.hardwareQueue()).isEqualTo("work1");
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void blockedTimeGrowsWhileAThreadIsBlockedAndThenStands(boolean shared) throws Exception {
    QueueBuilder<Runnable> options = rig.start(1).queue("work").capacity(1);
    SoftwareQueue<Runnable> queue = (shared ? options.shared() : options).open();
    long start = System.nanoTime();
    Gate gate = rig.hold(queue);
    queue.handOver();
    Event held = queue.record();
    List<Call> calls =
        List.of(
            Call.blocked(() -> queue.enqueue(Rig.NO_OP)),
            Call.blocked(held::synchronize),
            Call.blocked(Event.allOf(held)::synchronize));

    Rig.until(
        () ->
            queue.stats().timeFull().toMillis() >= 20
                && queue.stats().timeWaiting().compareTo(queue.stats().timeFull()) > 0);
    gate.open();
    for (Call call : calls) {
      call.join();
    }

    QueueStats after = queue.stats();
    long passed = System.nanoTime() - start;
    assertThat(after.timeFull().toNanos()).isBetween(20_000_000L, passed);
    assertThat(after.timeWaiting().toNanos()).isBetween(20_000_000L, 2 * passed);
    assertThat(List.of(queue.stats().timeFull(), queue.stats().timeWaiting()))
        .containsExactly(after.timeFull(), after.timeWaiting());
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  @Tag(Rig.LENGTHY)
  void theFlightRecorderGetsLongWaitsBackPressureAndFaults(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("flight.jfr");
    SoftwareQueue<Runnable> queue = rig.start(1).queue("flown").shared().capacity(2).open();
    try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
      recording.start();
      Gate gate = rig.hold(queue);
      queue.enqueue(Rig.throwing(new IllegalStateException("bad tile")));
      Call waiting = Call.blocked(queue::synchronize);
      Call adding = Call.blocked(() -> queue.enqueue(Rig.NO_OP));
      Rig.until(Deadline.after(Duration.ofMillis(30))::hasPassed); // The events' thresholds.
      adding.thread.interrupt();
      assertThat(adding.thrown()).hasMessageContaining("was full");
      gate.open();
      assertThat(waiting.thrown()).hasRootCauseMessage("bad tile");
      queue.record().settled().toCompletableFuture().get();
      recording.dump(file);
    }

    assertThat(RecordingFile.readAllEvents(file))
        .extracting(Object::toString)
        .filteredOn(text -> text.contains("flown"))
        .satisfiesExactlyInAnyOrder(
            wait -> assertThat(wait).contains("dev.fenceline.LongWait", "queue 'flown' at 2"),
            full -> assertThat(full).contains("dev.fenceline.BackPressure"),
            fault -> assertThat(fault).contains("dev.fenceline.Fault", "position = 1", "bad tile"));
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  @Tag(Rig.LENGTHY)
  void waitsAndFaultsNeedNoFlightRecorderModule() throws Exception {
    String path =
        System.getProperty("java.class.path")
            + File.pathSeparator
            + System.getProperty("jdk.module.path", "");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--limit-modules",
                "java.base",
                "-cp",
                path,
                Bare.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(child.inputReader().lines()).containsExactly("false", "cancelled");
    } finally {
      child.destroyForcibly();
    }
  }

  static final class Bare {
    public static void main(String[] args) throws InterruptedException {
      try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1))) {
        SoftwareQueue<Runnable> queue = executor.queue("bare").capacity(1).open();
        queue.waitFor(Timeline.create("never").at(1));
        System.out.println(
            queue.synchronize(Duration.ofMillis(1))
                || queue.tryEnqueue(() -> {}, Duration.ofMillis(1)));
        queue.cancel();
        System.out.println("cancelled");
      }
    }
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aWarmUpWithNoCommandGivesTheDeviceNoneAndTakesOwnership() throws Exception {
    SedRig sed = new SedRig(rig, SedRig.AB);
    SoftwareQueue<Output> queue = sed.executor.newQueue("pulses");

    queue.warmUp();
    assertThatThrownBy(() -> queue.warmUp(Output.on("a", 800)))
        .hasMessageContaining("use warmUp()");

    assertThat(Call.start("other", () -> queue.enqueue(Output.on("a", 800))).thrown())
        .hasMessageContaining("belongs to thread");
    queue.close();
    assertThat(sed.fired()).isEmpty();
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aWarmUpWithACommandRunsItThereAndLeavesTheQueueEmpty() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).queue("work").capacity(1).open();
    AtomicInteger runs = new AtomicInteger();

    queue.warmUp(runs::incrementAndGet);

    assertThat(runs.get()).isBetween(1, 400_000);
    assertThat(queue.stats().depth()).isZero();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void theNewBlockingCallsAreRefusedOnADeviceThread() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> queue = executor.newQueue("work", 0);
    SoftwareQueue<Runnable> other = executor.newQueue("other", 1);

    queue.enqueue(
        () ->
            Stream.<ThrowingCallable>of(
                    other::warmUp,
                    () -> other.warmUp(Rig.NO_OP),
                    () -> other.correlate(Duration.ZERO, Duration.ZERO))
                .forEach(
                    call ->
                        assertThatIllegalStateException()
                            .isThrownBy(call)
                            .withMessageContaining("is refused on")));

    queue.synchronize();
    assertThat(other.stats().accepted()).isZero();
  }

  private static List<Long> numbersOf(QueueStats stats) {
    return List.of(
        stats.depth(),
        stats.inFlight(),
        stats.accepted(),
        stats.finished(),
        stats.failed(),
        stats.skipped());
  }
}
