package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The permit of a shared queue. */
class SharedProducerTest {
  private final SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
  private final SoftwareQueue<String> queue =
      rig.executor.queue("shared").shared().capacity(8).open();
  private final QueueState<String> state = ExecutorInternals.stateOf(queue);
  private final MultiProducerRing<String> ring = state.sharedRing;

  private void takeThePermit() {
    queue.enqueue("first");
    queue.enqueue("second");
    assertThat(ring.permit).isSameAs(ring.lastAdds.ofCurrentThread());
  }

  @Test
  void itsHolderFillsTheQueueExactly() {
    takeThePermit();
    for (int i = 2; i < 8; i++) {
      assertThat(queue.tryEnqueue("more")).isTrue();
    }

    assertThat(queue.tryEnqueue("too many")).isFalse();
    assertThat(ring.lastAdds.start()).isEqualTo(state.firstPosition);
    assertThat(ring.lastAdds.end()).isEqualTo(state.firstPosition + 8);
  }

  @Test
  void itServesNoOtherThread() {
    takeThePermit();

    CompletableFuture.runAsync(() -> queue.enqueue("other"), task -> new Thread(task).start())
        .join();

    assertThat(ring.lastAdds.end()).isEqualTo(state.firstPosition + 2);
  }

  @Test
  void norOneThatHasForgottenItsSlots() {
    takeThePermit();
    ring.lastAdds.forget();

    queue.enqueue("third");

    assertThat(ring.lastAdds.ofCurrentThread().isIn(state.latestEpoch())).isTrue();
  }

  @Test
  void aCloseRevokesIt() {
    takeThePermit();

    queue.closeAsync();

    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue("late"));
    assertThat(ring.permit).isNull();
  }

  @Test
  void soDoesADrain() {
    takeThePermit();

    state.beginDraining();

    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue("late"));
  }

  @Test
  void soDoesAFailure() {
    takeThePermit();

    queue.cancel();

    assertThatExceptionOfType(CommandFailedException.class).isThrownBy(() -> queue.enqueue("late"));
  }

  @Test
  void soDoesADirective() {
    takeThePermit();

    queue.waitFor(Timeline.create("frames").at(1));

    assertThat(ring.permit).isNull();
  }

  @Test
  void soDoesAnotherThreadThatIsRefusedBeforeTheStopHasGotThatFar() {
    takeThePermit();
    state.isDraining = true;

    assertThat(
            CompletableFuture.runAsync(
                    () -> queue.enqueue("other"), task -> new Thread(task).start())
                .handle((ignored, refusal) -> refusal)
                .join())
        .hasCauseInstanceOf(IllegalStateException.class);

    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue("late"));
  }

  @Test
  void soDoesAnyCallThatTellsOfAFailureOrAClose() {
    queue.cancel();
    ring.permit = ring.lastAdds.ofCurrentThread(); // As if the cancel had not got that far.
    assertThat(state.futureFailureOf(state.latestEpoch())).isNotNull();
    assertThat(ring.permit).isNull();

    queue.closeAsync();
    ring.permit = ring.lastAdds.ofCurrentThread();
    assertThatIllegalStateException().isThrownBy(queue::reset);
    assertThat(ring.permit).isNull();
  }

  @Test
  void nobodyKeepsItWhileAnEarlierEpochHasNotSettled() {
    queue.enqueue("running");
    rig.dispatch();
    rig.hardware(0).begin();
    queue.cancel();
    queue.reset();

    queue.enqueue("first");
    queue.enqueue("second");

    assertThat(ring.permit).isNull();
    assertThat(ring.lastAdds.end()).isEqualTo(ring.tail());
  }

  @Test
  void anIdleQueueKeepsNoPermitAndSoNoThread() {
    takeThePermit();

    rig.runDry();

    assertThat(ring.permit).isNull();
  }

  @Test
  void itsNextCommandTakesThePermitAgain() {
    takeThePermit();
    rig.runDry();

    queue.enqueue("third");

    assertThat(ring.permit).isSameAs(ring.lastAdds.ofCurrentThread());
  }

  @Test
  void aRefusalForACloseRevokesItIfTheClosingThreadHasNotGotThatFar() {
    queue.closeAsync();
    ring.permit = ring.lastAdds.ofCurrentThread();

    assertThat(state.refusalIfClosed()).isNotNull();

    assertThat(ring.permit).isNull();
  }

  @Test
  void aFailureOnTheDeviceRevokesItBeforeAnythingSettles() {
    takeThePermit();

    state.latestEpoch().fail(state.control().failureAt(0, FaultKind.COMMAND, new Error()));

    assertThat(ring.permit).isNull();
  }

  @Test
  void soDoesTheThreadThatSettlesItIfTheFailingOneHasNotGotThatFar() {
    state.latestEpoch().fail(state.control().failureAt(0, FaultKind.COMMAND, new Error()));
    ring.permit = ring.lastAdds.ofCurrentThread();

    state.latestEpoch().commit(1);

    assertThat(ring.permit).isNull();
  }

  @Test
  void soDoesARefusedBatch() {
    takeThePermit();
    state.isDraining = true; // As if the drain had not got any further.

    assertThatIllegalStateException().isThrownBy(() -> queue.enqueueAll(List.of("a", "b")));

    assertThat(ring.permit).isNull();
  }
}
