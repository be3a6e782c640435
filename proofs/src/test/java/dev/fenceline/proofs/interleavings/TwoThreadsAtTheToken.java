package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Token;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** G9: whatever a thread posts before it tries for the token is served by it or by the holder. */
final class TwoThreadsAtTheToken extends Race {

  private final Token token = new Token();
  private final AtomicInteger posted = new AtomicInteger();
  private int served;

  @Override
  public List<Act> actors() {
    return List.of(this::postAndServe, this::postAndServe);
  }

  private void postAndServe() {
    posted.incrementAndGet();
    for (boolean isDue = true; isDue && token.takeOrMark(); isDue = token.release()) {
      served = posted.get();
    }
  }

  @Override
  public void verify() {
    assertThat(served).isEqualTo(2);
    assertThat(token.takeOrMark()).as("the token is free").isTrue();
  }
}
