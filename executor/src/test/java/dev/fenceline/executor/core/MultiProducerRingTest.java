package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.trace.Note;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** What a shared queue's producer does when the queue changes between its checks and its claim. */
class MultiProducerRingTest {
  private final SteppedExecutor<String> rig =
      SteppedExecutor.ofLabels(1, Trait.TIMED, Trait.STEPPED);
  private final SoftwareQueue<String> queue =
      rig.executor.queue("shared").shared().capacity(8).open();
  private final QueueState<String> state = ExecutorInternals.stateOf(queue);
  private final MultiProducerRing<String> ring = state.sharedRing;
  private final Dispatcher<String> dispatcher = state.control().dispatcher;

  @Test
  void aSlotThatIsClaimedBehindACloseIsRefusedAndEmptied() {
    queue.enqueue("accepted");
    Entry<String> late = Entry.ofDirective(new BeforeTheClaim(state.closing::close));

    assertThatIllegalStateException().isThrownBy(() -> Producer.of(state.control()).add(late));

    assertThat(late.isAccepted).isFalse();
    assertThat(state.acceptedTail()).isOne();
    assertThat((Object) state.slots.peek(0)).isNotNull();
    assertThat((Object) state.slots.peek(1)).isNull();
  }

  @Test
  void aProducerThatLosesTheTailTriesTheNextSlot() {
    AtomicBoolean isFirstTry = new AtomicBoolean(true);
    Directive overtaken =
        new BeforeTheClaim(
            () -> {
              if (isFirstTry.getAndSet(false)) {
                queue.enqueue("quicker");
              }
            });
    dispatcher.token.takeOrMark();

    Receipt receipt = Producer.of(state.control()).add(Entry.ofDirective(overtaken));

    assertThat(List.of(receipt.start(), receipt.end())).containsExactly(1L, 2L);
    assertThat(ring.tryAddAt(state.slots.segmentAt(1), 1, "slower")).isFalse();
    assertThat(ring.hasDirectiveFrom(1)).isTrue();
    assertThat(ring.hasDirectiveFrom(2)).isFalse();
  }

  @Test
  void aNewEpochIsKnownBeforeItsFirstSlotIsUnpacked() {
    queue.cancel();
    queue.reset();

    queue.enqueue("first");

    assertThat(state.newestEpoch()).isSameAs(state.latestEpoch());
  }

  @Test
  void andToWhoeverFindsThatSlotFilledBeforeItsProducerHasSaidSo() {
    queue.cancel();
    queue.reset();
    CoreInternals.claimAndTellNobody(state.control(), "first").run();

    assertThat(state.isFilled()).isTrue();

    assertThat(state.newestEpoch()).isSameAs(state.latestEpoch());
  }

  @Test
  void anOrdinaryCommandLeavesTheTokenAlone() {
    assertThat(marksTheToken(() -> queue.enqueue("with an entry"))).isFalse();
    assertThat(marksTheToken(() -> queue.enqueue("with the permit"))).isFalse();
  }

  @Test
  void aStepperSeesEachPostThatIsUnderWayAndNoneThatHasEnded() {
    PostsInProgress posts = dispatcher.arrivals.postsInProgress;
    queue.enqueue("with an entry");
    queue.enqueue("with the permit");
    state.control().alert();
    assertThat(posts.isUnderWay()).isFalse();
    dispatcher.token.takeOrMark();
    AtomicBoolean wasUnderWay = new AtomicBoolean();

    Producer.of(state.control())
        .add(Entry.ofDirective(new BeforeTheClaim(() -> wasUnderWay.set(posts.isUnderWay()))));

    assertThat(wasUnderWay).isTrue();
    assertThat(posts.isUnderWay()).isFalse();
  }

  @Test
  void aPlainCommandWithoutThePermitAlertsOnlyIfItsQueueIsStuck() {
    queue.enqueue("running");
    Epoch first = state.latestEpoch();
    rig.dispatch();
    rig.hardware(0).begin();
    queue.cancel();
    queue.reset();
    queue.enqueue("with an entry");

    assertThat(marksTheToken(() -> queue.enqueue("plain"))).isFalse();
    first.tryAbandon();
    assertThat(marksTheToken(() -> queue.enqueue("plain"))).isTrue();
  }

  private boolean marksTheToken(Runnable call) {
    dispatcher.token.takeOrMark();
    call.run();
    return dispatcher.token.release();
  }

  /** Runs an action where another thread could come in. No dispatcher may meet it. */
  private record BeforeTheClaim(Runnable action) implements Directive {
    @Override
    public void beforePlacingAt(long position, Epoch epoch) {
      action.run();
    }

    @Override
    public Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
      return null;
    }

    @Override
    public Note note() {
      return new Note("a test", List.of(), null);
    }
  }
}
