package dev.fenceline.proofs.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import org.jctools.queues.atomic.MpscAtomicArrayQueue;
import org.junit.jupiter.api.Test;

/** Why fences and completions do not go through JCTools. If this fails, they can. */
class JcToolsTest {
  private final MpscAtomicArrayQueue<String> queue = new MpscAtomicArrayQueue<>(2);

  /** The supplier runs between the claim of a slot and its store, as a preemption would. */
  @Test
  void aProducerThatHasClaimedASlotHidesALaterOffer() {
    queue.fill(
        () -> {
          assertThat(queue.offer("fence")).isTrue();
          assertThat(queue.relaxedPoll()).isNull();
          return "earlier";
        },
        1);

    assertThat(queue).containsExactly("earlier", "fence");
  }
}
