package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Rig;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Producers that wait for room in a shared queue. The first needs three slots, and two are free.
 */
class TurnstileTest {
  private final SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
  private final QueueState<String> state =
      ExecutorInternals.stateOf(rig.executor.queue("shared").shared().capacity(4).open());
  private final Producer<String> producer = Producer.of(state.control());
  private final List<Thread> blocked = new ArrayList<>();

  @BeforeEach
  void blockTheFirstInLine() {
    producer.enqueueAll(List.of("a", "b"));
    block(() -> producer.enqueueAll(List.of("first", "in", "line")));
  }

  @AfterEach
  void letThemGo() throws InterruptedException {
    for (Thread thread : blocked) {
      thread.interrupt();
      thread.join();
    }
  }

  @Test
  void notEvenThePermitsHolderTakesTheRoomThatTheFirstIsOwed() {
    assertThat(producer.tryEnqueue("it need not wait")).isTrue();
    state.sharedRing.permit = state.sharedRing.lastAdds.ofCurrentThread();

    assertThat(producer.tryAddWithoutEntry("it could wait")).isFalse();
  }

  @Test
  void aServiceThreadIsRefusedAndDoesNotLineUp() {
    assertThat(producer.tryEnqueueAll(List.of("c", "d"))).isTrue();

    assertThatIllegalStateException()
        .isThrownBy(() -> Role.runAsService(() -> producer.enqueue("from a command")))
        .withMessageContaining("use tryEnqueue");
  }

  @Test
  void aCallbackInLineCountsAsWaitingOnlyUntilTheFirstHasRoom() {
    Role callback = Role.ofCallback(leaf -> false);
    block(() -> callback.run(() -> producer.enqueue("second in line")));
    assertThat(callback.isWaiting(Long.MAX_VALUE)).isTrue();

    state.slots.tryReserve(5, 1); // As if a slot was free, and the first had yet to wake.

    assertThat(callback.isWaiting(Long.MAX_VALUE)).isFalse();
  }

  @Test
  void orUntilItIsInterrupted() {
    Role callback = Role.ofCallback(leaf -> false);
    block(() -> callback.run(() -> producer.enqueue("second in line")));

    blocked.get(1).interrupt();

    Rig.until(() -> !blocked.get(1).isAlive());
    assertThat(callback.isWaiting(Long.MAX_VALUE)).isFalse();
  }

  private void block(Runnable call) {
    Thread thread = new Thread(new FutureTask<>(call, null));
    blocked.add(thread);
    thread.start();
    Rig.until(() -> LockSupport.getBlocker(thread) != null);
  }
}
