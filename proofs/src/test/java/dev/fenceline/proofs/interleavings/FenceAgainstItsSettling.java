package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.core.CoreInternals;
import java.util.List;

/** G8: a fence that comes just as its point settles leaves no claim to keep the queue reachable. */
final class FenceAgainstItsSettling extends SliceEndRace {
  @Override
  public List<Act> actors() {
    return List.of(queue::fence, slice::completed);
  }

  @Override
  public void verify() {
    rig.dispatch(); // A passing thread may have left a round of tidying to the worker.
    assertThat(CoreInternals.hasPostedClaims(rig.engine.dispatcher(0))).isFalse();
  }
}
