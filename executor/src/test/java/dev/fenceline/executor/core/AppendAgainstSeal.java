package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Seal;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.SlotRing;
import java.util.List;

/**
 * G10: an owner that keeps its permit through an append has that slot within the limit of a close.
 */
public final class AppendAgainstSeal extends Race {

  private final SingleProducerRing<String> ring =
      new SingleProducerRing<>(new SlotRing<>(1, 0, new SlotAllocator()), new Counter(0));
  private final Seal seal = new Seal(ring);
  private boolean keptPermit;
  private long limit;

  public AppendAgainstSeal() {
    ring.tryReserve(1);
    ring.grantPermit();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> keptPermit = ring.append("command"), () -> limit = seal.close());
  }

  @Override
  public void verify() {
    assertThat(limit).isBetween(keptPermit ? 1L : 0L, 1L);
    assertThat(ring.permit).isNull();
  }
}
