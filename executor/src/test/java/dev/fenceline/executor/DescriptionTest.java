package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a log or a debugger shows. */
class DescriptionTest {
  @Test
  void anEventSaysWhereItIsAndHowItEnded() throws Exception {
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2))) {
      SoftwareQueue<Runnable> queue = executor.newQueue("upload", 1);
      Timeline gate = Timeline.create("gate");
      queue.waitFor(gate.at(3));
      List<TimedEvent> timed = List.of(queue.recordTimed());
      queue.enqueue(
          () -> {
            throw new ArithmeticException("boom");
          });
      Event last = queue.record();

      assertThat(queue).hasToString("SoftwareQueue['upload' on hardware queue 1]");
      assertThat(gate.at(3).toString()).contains("'gate'", "3", "pending");
      assertThat(last).hasToString("Event[queue 'upload', position 3, pending]");

      gate.signal(3);
      Event.allOf(timed).synchronize();
      Throwable failure = catchThrowable(last::synchronize);

      assertThat(gate).hasToString("Timeline['gate' at 3]");
      assertThat(timed.get(0))
          .hasToString(
              "TimedEvent[queue 'upload', position 2, succeeded] at " + timed.get(0).timestamp());
      assertThat(Event.allOf(timed)).hasToString("Event[nothing left, succeeded]");
      assertThat(last.toString()).endsWith("position 3, failed]");
      assertThat(failure.toString()).contains("'upload'", "position 2", "boom");
      queue.close();
      assertThat(queue).hasToString("SoftwareQueue['upload' on hardware queue 1, closed]");
    }
  }

  @Test
  void optionsSayWhatTheyDo() {
    assertThat(ErrorPolicy.failFast()).hasToString("ErrorPolicy[fail fast]");
    assertThat(ErrorPolicy.failAtBarrier()).hasToString("ErrorPolicy[fail at the barrier]");
    assertThat(ErrorPolicy.reportTo(failure -> {})).hasToString("ErrorPolicy[report to a handler]");
    assertThat(Watchdog.failAfter(Duration.ofSeconds(2))).hasToString("Watchdog[fail after PT2S]");
    assertThat(Watchdog.reportAfter(Duration.ofMinutes(1)))
        .hasToString("Watchdog[report after PT1M]");
  }

  @Test
  void aDumpSaysWhenAWaitIsForAnotherExecutor() {
    try (WorkExecutor<Runnable> first = WorkExecutor.create(HostDevice.withQueues(1));
        WorkExecutor<Runnable> second = WorkExecutor.create(HostDevice.withQueues(3))) {
      Timeline gate = Timeline.create("gate");
      SoftwareQueue<Runnable> source = second.newQueue("source");
      source.waitFor(gate.at(1));
      first.newQueue("far").waitFor(source.record());
      second.newQueue("near").waitFor(source.record());

      assertThat(first.dump())
          .endsWith("position 1, on another executor's HostDevice[3 hardware queues]");
      assertThat(second.dump()).endsWith("a wait for queue 'source', position 1");
      gate.signal(1);
    }
  }

  @Test
  void aDumpNamesAWaitATimedEventAndASignal() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("q");
    queue.waitFor(Timeline.create("never").at(1));
    queue.recordTimed();
    queue.signal(Timeline.create("frames"), 7);

    assertThat(stepped.executor.dump())
        .contains(
            "position 0: a wait for timeline 'never'",
            "position 1: a timed event",
            "position 2: a signal of 7 to timeline 'frames'");
  }
}
