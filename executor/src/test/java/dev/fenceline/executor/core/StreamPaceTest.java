package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.event.DrainLimit;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pace of a stream in a drain whose timeout is an hour. */
class StreamPaceTest {
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  private final SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
  private final SoftwareQueue<String> queue = rig.open("q", 0, 8);
  private final QueueState<String> state = ExecutorInternals.stateOf(queue);
  private final StreamPace pace = new StreamPace(state);
  private long now = 1000 * MINUTE;

  @Test
  void onlyADrainNeedsAWaitAndOnlyOneAtATime() {
    assertThat(pace.needsAWait()).isFalse();
    drain();
    assertThat(pace.needsAWait()).isTrue();

    pace.beginWait(now);

    assertThat(pace.needsAWait()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"61, 61, true", "50, 61, false", "61, 50, false"})
  void timeIsUpOnceTheLastTwoWaitsWouldBothOutlastIt(int earlier, int later, boolean isTimeUp) {
    drain();

    waitFor(earlier, 0);
    waitFor(later, 0);

    assertThat(pace.isTimeUp(/* isAnItemNext= */ true)).isEqualTo(isTimeUp);
  }

  @ParameterizedTest
  @CsvSource({"2, true", "3, false"})
  void anItemIsAddedIfThoseAheadWouldRunInTimeAtHalfTheSpeed(int ahead, boolean mayAdd) {
    drain();
    SteppedExecutor.fill(queue, 2);
    rig.runDry();
    waitFor(40, 3); // That is ten minutes for each, with the one that has begun.

    SteppedExecutor.fill(queue, ahead);

    assertThat(pace.mayAdd()).isEqualTo(mayAdd);
  }

  @Test
  void aStreamMayAlwaysAskForOneSlot() {
    state.futures.beginDraining(Deadline.afterNanos(0));

    assertThat(pace.slotsNotToAskFor()).isEqualTo(7);
  }

  @Test
  void aStreamThatOpensInsideADrainIsWaitedFor() {
    DrainLimit limit = drain();
    OpenStreams streams = state.roomFutures().streams;

    streams.open();
    assertThat(limit.haveAllCompleted()).isFalse();

    streams.close();
    assertThat(limit.haveAllCompleted()).isTrue();
  }

  private DrainLimit drain() {
    return state.futures.beginDraining(Deadline.afterNanos(60 * MINUTE));
  }

  private void waitFor(int minutes, int slotsConsumed) {
    pace.beginWait(now);
    SteppedExecutor.fill(queue, slotsConsumed);
    rig.runDry();
    now += minutes * MINUTE;
    pace.endWait(now);
  }
}
