package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.AbstractList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The permit of an owned queue, also when that changes between the checks and the tail's store. */
class SoleProducerTest {
  private final SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
  private final SoftwareQueue<String> queue = rig.open("q", 0, 8);
  private final QueueState<String> state = ExecutorInternals.stateOf(queue);
  private final SingleProducerRing<String> ring = (SingleProducerRing<String>) state.ring;

  @Test
  void anUndisturbedOwnerTakesThePermit() {
    addAround(() -> {});

    assertThat(ring.mayAppend()).isTrue();
  }

  @Test
  void commandsBehindACloseAreRefusedAndTheirSlotsEmptied() {
    queue.enqueue("accepted");

    assertThatIllegalStateException().isThrownBy(() -> addAround(queue::closeAsync));

    assertThat(state.acceptedTail()).isOne();
    assertThat(Stream.of(0, 1, 2).map(state.slots::peek)).containsExactly("accepted", null, null);
  }

  @Test
  void commandsBehindACancelAreSkippedWithNoTurn() {
    queue.enqueue("first");

    addAround(queue::cancel);

    assertThat(state.progress.settled.get()).isEqualTo(3);
    assertThat(ring.mayAppend()).isFalse();
  }

  @Test
  void commandsBehindADrainAreTheLastToBeAccepted() {
    queue.enqueue("first");

    addAround(state::beginDraining);

    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue("late"));
    assertThat(state.acceptedTail()).isEqualTo(3);
  }

  @Test
  void aSealRevokesThePermitBeforeItReadsTheTail() {
    queue.enqueue("first");

    state.closing.close();

    assertThat(ring.mayAppend()).isFalse();
  }

  @Test
  void soDoesAResetIfTheFailingThreadHasNotGotThatFar() {
    queue.cancel();
    ring.grantPermit();

    state.epochs.reset(state.epochs.latest(), 0);

    assertThat(ring.mayAppend()).isFalse();
  }

  @Test
  void anOwnerThatHasHandedOverOwnsTheQueueAgainWithItsNextCommand() {
    queue.enqueue("first");
    queue.handOver();

    queue.enqueue("second");

    assertThat(state.owner.isCurrentThread()).isTrue();
  }

  @Test
  void aNewOwnerRevokesThePermitOfOneThatHasEnded() throws InterruptedException {
    Thread ended = new Thread(() -> queue.enqueue("first"));
    ended.start();
    ended.join();

    assertThat(state.owner.claim()).isNull();

    assertThat(ring.permit).isNull();
  }

  @Test
  void onlyTheFirstOfTwoAnnouncementsListsTheQueue() {
    assertThat(ring.tryStartWatching()).isTrue();
    assertThat(ring.tryStartWatching()).isFalse();
  }

  /** Adds two commands, and runs the action as the first is stored. */
  private void addAround(Runnable action) {
    List<String> commands =
        new AbstractList<>() {
          @Override
          public String get(int index) {
            if (index == 0) {
              action.run();
            }
            return "racing";
          }

          @Override
          public int size() {
            return 2;
          }
        };
    Producer.of(state.control()).add(Entry.ofCommands(commands));
  }
}
