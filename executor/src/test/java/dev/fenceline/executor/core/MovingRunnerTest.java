package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Watchdog;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MovingRunnerTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final SharedJobs<Runnable> jobs = rig.engine.hostContext("a test").jobs();
  private final SoftwareQueue<Runnable> queue = rig.executor.queue("q").anyHardwareQueue().open();
  private final QueueControl<Runnable> control = ExecutorInternals.stateOf(queue).control();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedQueueIsKeptOnceAndOnlyUntilItIsResetOrClosed(boolean isClosed) {
    queue.cancel();
    queue.cancel();
    assertThat(Stream.of(jobs.failed.get(0), jobs.failed.get(1)))
        .containsExactly(control.scheduled, null);

    Object unused = isClosed ? queue.closeAsync() : queue.reset();

    assertThat(jobs.failed.get(0)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"1, false", "2, true"})
  void itsThreadLingersOnlyAfterMoreThanOneCommand(int commands, boolean lingers) {
    IntStream.range(0, commands).forEach(i -> queue.enqueue(() -> {}));

    rig.runner(0).step();

    assertThat(rig.runner(0).pauseNanos() > 0).isEqualTo(lingers);
  }

  @Test
  void aThreadThatFindsItsTokenTakenLetsTheJobGoUntilTheHolderRequestsIt() {
    Journal journal = new Journal();
    queue.enqueue(journal.step("ran"));
    control.dispatcher.token.takeOrMark();
    rig.runner(0).step();
    assertThat(rig.runner(0).step()).isFalse();

    control.dispatcher.release(false);
    rig.runDry();

    assertThat(journal.ran).containsExactly("ran");
  }

  @Test
  void underAWatchdogADeviceThatTakesCommandsAheadGetsOneAtATime() {
    SteppedExecutor<String> watched =
        SteppedExecutor.ofLabels(
            options -> options.watchdog(Watchdog.reportAfter(Duration.ofSeconds(1))),
            1,
            Trait.IN_ORDER,
            Trait.RUNS_INLINE);
    SoftwareQueue<String> moving = watched.executor.queue("moving").anyHardwareQueue().open();
    moving.enqueue("first");
    watched.runDry();

    SteppedExecutor.fill(moving, 3);
    watched.dispatch(0);

    assertThat(watched.hardware(0).commandsHeld()).isOne();
  }

  @Test
  void itsHolderTidiesHoweverOftenItsTokenIsMarked() {
    SoftwareQueue<Runnable> shared =
        rig.executor.queue("shared").shared().anyHardwareQueue().open();
    QueueState<Runnable> state = ExecutorInternals.stateOf(shared);
    Runnable addAWaitThatIsMet = () -> shared.waitFor(Event.allOf());
    for (int point = 1; point < 10; point++) {
      state.progress.settled.whenReached(
          point, () -> CompletableFuture.runAsync(addAWaitThatIsMet).join());
    }

    addAWaitThatIsMet.run();

    assertThat(state.progress.settled.get()).isEqualTo(10);
  }
}
