package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

/** How many commands a slice commits to at a time, which an abort can then no longer return. */
class SliceTest {
  @Test
  void grantsGrowFourfoldWhileTheyAreQuick() {
    assertThat(grants(1024, command -> 1)).startsWith(1L, 4L, 16L, 64L, 64L);
  }

  @Test
  void theyStayWithinASixteenthOfTheCommandsInFlight() {
    assertThat(grants(160, command -> 1)).startsWith(1L, 4L, 10L, 10L);
  }

  @Test
  void theyStopGrowingAtTwoMicroseconds() {
    assertThat(grants(1024, command -> 500)).startsWith(1L, 4L, 4L, 4L);
  }

  @Test
  void oneOfTenMicrosecondsIsFollowedByASingleCommand() {
    assertThat(grants(1024, command -> command == 1 ? 10_000 : 0)).startsWith(1L, 4L, 1L, 4L);
  }

  @Test
  void aQueueWithFuturesReadsTheClockAsSeldom() {
    assertThat(clockReadsOfASlice(true)).isEqualTo(clockReadsOfASlice(false)).isLessThan(10);
  }

  private static int clockReadsOfASlice(boolean hasFutures) {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("q");
    if (hasFutures) {
      ExecutorInternals.stateOf(queue).commandFutures();
    }
    for (int i = 0; i < 160; i++) {
      queue.enqueue(() -> {});
    }
    int[] reads = {0};
    stepped.onClockRead = () -> reads[0]++;
    stepped.runner(0).step();
    assertThat(queue.stats().finished()).isEqualTo(160);
    return reads[0];
  }

  private static List<Long> grants(int maxInFlight, IntToLongFunction nanosOf) {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    stepped.advance(1_000_000);
    SoftwareQueue<String> queue = stepped.executor.queue("q").maxInFlight(maxInFlight).open();
    Epoch epoch = ExecutorInternals.stateOf(queue).epochs.current();
    SteppedExecutor.fill(queue, 160);
    stepped.dispatch(0);
    List<Long> granted = new ArrayList<>();
    stepped
        .hardware(0)
        .batches
        .remove()
        .runAll(
            command -> {
              stepped.advance(nanosOf.applyAsLong(granted.size()));
              granted.add(epoch.granted());
            });
    List<Long> sizes = new ArrayList<>();
    long start = 0;
    for (long end : new LinkedHashSet<>(granted)) {
      sizes.add(end - start);
      start = end;
    }
    return sizes;
  }
}
