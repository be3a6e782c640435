package dev.fenceline.queues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The actions here only claim that the heap is full. FullHeapTest fills a real one. */
class RecoveryTest {
  private final Counter counter = new Counter(0);
  private final List<Long> woken = new CopyOnWriteArrayList<>();

  @Test
  void everyWaiterIsWokenOnceThereIsRoom() {
    AtomicInteger refusals = new AtomicInteger(8);
    for (long point = 1; point <= 3; point++) {
      long own = point;
      counter.whenReached(
          point,
          () -> {
            if (refusals.getAndDecrement() > 0) {
              throw new OutOfMemoryError("on purpose");
            }
            woken.add(own);
          });
    }

    assertThatThrownBy(() -> counter.advanceTo(3)).isInstanceOf(OutOfMemoryError.class);

    await().untilAsserted(() -> assertThat(woken).containsExactlyInAnyOrder(1L, 2L, 3L));
    assertThat(counter.waiterCount()).isZero();
  }

  @Test
  void anActionAndAHandlerThatBothThrowCostNoOtherItsTurn() {
    Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          throw new IllegalStateException("on purpose");
        });
    try {
      defer(
          () -> {
            defer(() -> woken.add(1L));
            defer(
                () -> {
                  throw new NoClassDefFoundError("on purpose");
                });
          });

      await()
          .dontCatchUncaughtExceptions()
          .untilAsserted(() -> assertThat(woken).containsExactly(1L));
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(before);
    }
  }

  private static void defer(Runnable action) {
    RecoveryThread.add(
        new DeferrableAction() {
          @Override
          protected void finish() {
            action.run();
          }
        });
  }

  @Test
  void theThreadTakesTheReserveBackAndThenEnds() {
    for (int round = 0; round < 2; round++) {
      assertThat(MemoryReserve.refill()).isTrue();

      MemoryReserve.FOR_A_LOSS.releaseFor(new OutOfMemoryError("on purpose"));

      await().until(() -> MemoryReserve.isHeld() && !isThreadAlive());
    }
  }

  private static boolean isThreadAlive() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("fenceline-recovery"));
  }
}
