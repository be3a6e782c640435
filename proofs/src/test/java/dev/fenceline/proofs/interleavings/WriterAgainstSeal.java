package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Seal;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** G10: a writer and a closer agree on the limit, and so on whether the write is within it. */
final class WriterAgainstSeal extends Race {

  private final AtomicLong counter = new AtomicLong();
  private final Seal seal = new Seal(counter::get);
  private boolean isAccepted;
  private long limit;

  @Override
  public List<Act> actors() {
    return List.of(this::write, () -> limit = seal.close());
  }

  private void write() {
    isAccepted = counter.incrementAndGet() <= seal.limit();
  }

  @Override
  public void verify() {
    assertThat(limit).isEqualTo(isAccepted ? 1 : 0).isEqualTo(seal.limit());
  }
}
