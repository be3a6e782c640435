package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.SlotRing;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SingleProducerRingTest {
  private final Counter consumed = new Counter(0);

  @Test
  void aPermitServesOneThreadUntilRevoked() {
    SingleProducerRing<String> ring =
        new SingleProducerRing<>(new SlotRing<>(4, 0, new SlotAllocator()), consumed);
    ring.grantPermit();
    assertThat(ring.mayAppend()).isTrue();
    assertThat(
            CompletableFuture.supplyAsync(ring::mayAppend, task -> new Thread(task).start()).join())
        .isFalse();
    assertThat(ring.append("x")).isTrue();

    ring.revokePermit();

    assertThat(ring.mayAppend()).isFalse();
    assertThat(ring.append("x")).isFalse();
  }

  @Test
  void aBatchMaySpanSegmentsAndAFullRingHasRoomAgainOnceASlotIsConsumed() {
    SingleProducerRing<Integer> ring =
        new SingleProducerRing<>(new SlotRing<>(20, 0, new SlotAllocator()), consumed);
    ring.grantPermit();
    assertThat(ring.tryReserve(19)).isTrue();
    ring.appendAll(IntStream.range(0, 19).boxed().toList());
    assertThat(ring.mayAppend()).isTrue();
    ring.append(19);
    assertThat(ring.mayAppend()).isFalse();

    consumed.advanceTo(1);

    assertThat(ring.mayAppend()).isTrue();
    assertThat(IntStream.range(0, 20))
        .allMatch(position -> position.equals(ring.slots.peek(position)));
  }

  @Test
  void anAppendThatRacesWithTheReleaseReachesNoOtherRing() {
    SlotAllocator allocator = new SlotAllocator();
    SlotRing<String> neighbour = new SlotRing<>(4, 0, allocator);
    SingleProducerRing<String> ring =
        new SingleProducerRing<>(new SlotRing<>(4, 0, allocator), consumed);
    ring.grantPermit();
    assertThat(ring.mayAppend()).isTrue();

    ring.revokePermit();
    ring.release();

    assertThat(ring.append("late")).isFalse();
    assertThat(neighbour.segmentAt(0).slots).containsOnlyNulls();
  }
}
