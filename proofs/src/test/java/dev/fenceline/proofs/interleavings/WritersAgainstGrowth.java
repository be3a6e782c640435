package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.PaddedLong;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.SlotRing;
import java.util.List;
import java.util.stream.LongStream;

/** G1: two writers that find a ring full agree on its next segment, and a reader loses nothing. */
final class WritersAgainstGrowth extends Race {
  private static final int FIRST_SIZE = 8;

  private final SlotRing<String> ring = new SlotRing<>(16, 0, new SlotAllocator());
  private final PaddedLong tail = new PaddedLong(0);
  private final PaddedLong freed = new PaddedLong(0);

  WritersAgainstGrowth() {
    while (tail.get() < FIRST_SIZE) {
      add("old");
    }
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> add("one"), () -> add("other"), this::freeOne);
  }

  private void add(String element) {
    long start;
    do {
      start = tail.get();
    } while (!ring.tryReserve(start + 1, freed.get()) || !tail.compareAndSet(start, start + 1));
    ring.put(start, element);
  }

  private void freeOne() {
    ring.take(0);
    freed.set(1);
  }

  @Override
  public void verify() {
    assertThat(LongStream.range(1, FIRST_SIZE).mapToObj(ring::peek)).containsOnly("old");
    assertThat(LongStream.range(FIRST_SIZE, tail.get()).mapToObj(ring::peek))
        .containsExactlyInAnyOrder("one", "other");
  }
}
