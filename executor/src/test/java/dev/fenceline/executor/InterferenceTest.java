package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterferenceTest {
  @RegisterExtension final Rig rig = new Rig();

  private final SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);

  @Test
  @Tag(Rig.HOST_ONLY)
  void aNewcomerWaitsBehindOnlyAWindowOfALongBacklog() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> a = executor.newQueue("A");
    Gate gate = rig.gate();
    for (int i = 0; i < 4000; i++) {
      a.enqueue(i == 50 ? gate : () -> work(200_000));
    }
    gate.awaitEntered();
    rig.ran.clear();

    SoftwareQueue<Runnable> b = executor.newQueue("B");
    b.enqueue(rig.step("b"));
    gate.open();
    b.record().synchronize();
    assertThat(rig.ran.indexOf("b")).isBetween(0, 2);
  }

  private void work(long nanos) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < nanos) {
      Thread.onSpinWait();
    }
    rig.ran.add("a");
  }

  @Test
  void twoThreadsThatSynchronizeInALoopDoNotStarveAThird() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    CountDownLatch quietWork = new CountDownLatch(20_000);
    CountDownLatch looping = new CountDownLatch(2);
    Call.Body loop =
        () -> {
          SoftwareQueue<Runnable> queue = executor.newQueue("eager");
          for (int round = 0; quietWork.getCount() > 0; round++) {
            IntStream.range(0, 50).forEach(i -> queue.enqueue(Rig.NO_OP));
            queue.synchronize();
            if (round == 10) {
              looping.countDown();
            }
          }
        };
    List<Call> eager = List.of(Call.start("eager", loop), Call.start("eager", loop));
    looping.await();

    SoftwareQueue<Runnable> quiet = executor.newQueue("quiet");
    IntStream.range(0, 20_000).forEach(i -> quiet.enqueue(quietWork::countDown));
    for (Call call : eager) {
      assertThat(call.thrown()).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, Integer.MAX_VALUE})
  void anUnbrokenStreamOfFencesStarvesNobody(int room) {
    stepped.hardware(0).room = room;
    List<SoftwareQueue<String>> eager =
        List.of(stepped.executor.newQueue("x"), stepped.executor.newQueue("y"));
    SoftwareQueue<String> quiet = stepped.executor.newQueue("quiet");
    for (int round = 0; round < 100; round++) {
      for (SoftwareQueue<String> queue : eager) {
        SteppedExecutor.fill(queue, 2);
        queue.fence();
      }
      if (round == 3) {
        SteppedExecutor.fill(quiet, 10);
      }
      stepped.dispatch();
      stepped.runNext(1_000_000);
    }
    assertThat(Collections.frequency(stepped.device.ran, "quiet")).isEqualTo(10);
  }

  @Test
  void aDeviceWithRoomForOneBatchServesQueuesInTurn() {
    stepped.hardware(0).room = 1;
    Stream.of("x", "y", "z")
        .forEach(name -> SteppedExecutor.fill(stepped.executor.newQueue(name), 3));
    stepped.runAll(1_000_000);
    assertThat(String.join("", stepped.device.ran)).isEqualTo("xyzxyzxyz");
  }

  @ParameterizedTest
  @CsvSource({"1000000, 2", "10000, 10", "1000, 100", "1, 1024"})
  void theWindowHoldsAHundredMicrosecondsOfWork(long nanosEach, int expected) {
    SteppedExecutor.fill(stepped.executor.newQueue("q"), 4096);
    assertThat(stepped.runAll(nanosEach)).isEqualTo(expected);
  }

  @Test
  void aReturnThatIsNoticedLateDoesNotMakeTheNextLookQuick() {
    SteppedExecutor.fill(stepped.executor.newQueue("slow"), 100);
    stepped.dispatch();

    for (int pair = 0; pair < 10; pair++) {
      stepped.runNext(399_000);
      stepped.runNext(1_000);
      assertThat(stepped.hardware(0).commandsHeld()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7})
  void theWindowNeverExceedsMaxInFlight(int most) {
    SteppedExecutor.fill(stepped.executor.queue("q").maxInFlight(most).open(), 500);
    assertThat(stepped.runAll(1)).isEqualTo(most);
  }

  @Test
  void theWindowIsSmallAgainAfterAPause() {
    SoftwareQueue<String> queue = stepped.executor.newQueue("q");
    SteppedExecutor.fill(queue, 4096);
    stepped.runAll(1);
    stepped.advance(2_000_000);
    SteppedExecutor.fill(queue, 4096);
    stepped.dispatch();
    assertThat(stepped.hardware(0).commandsHeld()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"100000, 0, 50, 20", "100000, 0, 200, 2", "100000, 1, 50, 2", "10000000, 0, 50, 2"})
  void onADriverAQueueOfShortCommandsKeepsItsWindowOverAPauseWhileItIsAlone(
      long nanosEach, int neighbours, long pauseMillis, int expected) {
    SteppedExecutor<String> driver =
        SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    driver.executor.newQueue("gone").closeAsync();
    List<SoftwareQueue<String>> idle =
        Stream.generate(() -> driver.executor.newQueue("idle")).limit(neighbours).toList();
    SoftwareQueue<String> queue = driver.executor.newQueue("q");
    SteppedExecutor.fill(queue, 100);
    driver.runAll(nanosEach);
    driver.advance(pauseMillis * 1_000_000);
    SteppedExecutor.fill(queue, 20);
    driver.dispatch();

    assertThat(driver.hardware(0).commandsHeld()).isEqualTo(expected);
    idle.forEach(SoftwareQueue::close);
  }

  @Test
  void thatWindowHasAtMostSixtyFourCommands() {
    SteppedExecutor<String> driver =
        SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.SUBMIT_MAY_BLOCK);
    SteppedExecutor.fill(driver.executor.newQueue("q"), 4096);
    assertThat(driver.runAll(10_000)).isEqualTo(64);
  }

  @Test
  void anExclusiveQueueHasNoWindow() {
    SteppedExecutor.fill(stepped.executor.queue("q").exclusive().maxInFlight(4).open(), 500);
    assertThat(stepped.runAll(1_000_000)).isEqualTo(500);
  }

  @Test
  void anExclusiveQueuesBacklogGoesOutWholeInFewBatches() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    SteppedExecutor.fill(stepped.executor.queue("alone").exclusive().open(), 4096);
    stepped.dispatch();

    assertThat(stepped.hardware(0).commandsHeld()).isEqualTo(4096);
    assertThat(stepped.hardware(0).batches)
        .hasSizeLessThan(80)
        .allMatch(batch -> batch.size() <= 4096 / 8);
  }
}
