package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import java.util.AbstractList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * An owned queue, and above all its permit, when another thread comes between its owner's steps.
 */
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

  @Test
  void aWaitForRoomEndsAtAFailureThatAnotherThreadHasResetMeanwhile() throws Exception {
    SteppedExecutor.fill(queue, 8);
    rig.engine.dispatcher(0).token.takeOrMark(); // So that no slot is freed.
    queue.cancel();
    state.epochs.reset(state.epochs.latest(), 8);

    assertThat(new RoomWait(state.control()).await(1, Deadline.afterNanos(1_000_000))).isTrue();
  }

  @Test
  void anEpochThatItsOwnerHasStartedCountsOnlyOnceItsSlotIsPublished() {
    queue.enqueue("endless");
    rig.dispatch();
    rig.hardware(0).begin();
    Epoch first = state.latestEpoch();
    queue.cancel();
    queue.reset();
    state.epochs.start(state.epochs.latest(), 1);

    state.abandon(first.failure());

    assertThat(state.newestEpoch()).isSameAs(first);
    assertThat(state.latestEpoch().hasFailed()).isFalse();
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
