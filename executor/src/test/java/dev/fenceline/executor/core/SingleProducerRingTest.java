package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.queues.Counter;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SingleProducerRingTest {
  private final Counter consumed = new Counter(0);

  @Test
  void aPermitServesOneThreadUntilRevoked() {
    SingleProducerRing<String> ring = new SingleProducerRing<>(4, 0, consumed);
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
    SingleProducerRing<Integer> ring = new SingleProducerRing<>(20, 0, consumed);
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
}
