package dev.fenceline.queues;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CounterTest {
  private final Counter counter = new Counter(0);
  private final List<Long> woken = new ArrayList<>();

  @Test
  void anAdvanceWakesOnlyThoseWhosePointItReached() {
    LongStream.of(5, 1, 3, 3).forEach(this::waitFor);
    counter.advanceTo(3);
    assertThat(woken).containsExactly(1L, 3L, 3L);
    assertThat(counter.waiterCount()).isEqualTo(1);
  }

  @Test
  void waitersOnOnePointWakeInTheOrderAddedWhereverTheyAreKept() {
    Waiter gone = waitFor(9);
    counter.whenReached(1, () -> woken.add(1L));
    gone.cancel();
    counter.whenReached(1, () -> woken.add(2L));
    counter.whenReached(1, () -> woken.add(3L));
    gone.cancel();
    assertThat(counter.waiterCount()).isEqualTo(3);

    counter.advanceTo(9);
    assertThat(woken).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aReviewVisitsEveryWaiter() {
    AtomicBoolean early = new AtomicBoolean();
    LongStream.of(1, 2, 3)
        .forEach(point -> counter.whenReached(point, early::get, () -> woken.add(point)));
    early.set(true);
    counter.review();
    assertThat(woken).containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void aPointAlreadyReachedRunsItsActionAtOnce() {
    counter.advanceTo(2);
    waitFor(2).cancel();
    assertThat(woken).containsExactly(2L);
    assertThat(counter.waiterCount()).isZero();
  }

  @Test
  void aCancelledWaiterIsGone() {
    waitFor(1).cancel();
    assertThat(counter.waiterCount()).isZero();
    counter.advanceTo(1);
    assertThat(woken).isEmpty();
  }

  @Test
  void aSealKeepsTheValueAtItsFirstClose() {
    Seal seal = new Seal(counter::get);
    assertThat(seal.limit()).isEqualTo(Long.MAX_VALUE);
    counter.advanceTo(4);
    assertThat(seal.close()).isEqualTo(4);
    counter.advanceTo(5);
    assertThat(seal.close()).isEqualTo(4);
    assertThat(seal.isOpen()).isFalse();
  }

  private Waiter waitFor(long point) {
    return counter.whenReached(point, () -> woken.add(point));
  }
}
