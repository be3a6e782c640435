package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import java.util.List;

/** G3: a slice settles as it ends, whoever has the token, though its thread takes no more steps. */
final class SliceEndAgainstTidying extends SliceEndRace {
  @Override
  public List<Act> actors() {
    return List.of(slice::completed, ExecutorInternals.stateOf(queue).control()::alert);
  }

  @Override
  public void verify() {
    rig.dispatch(); // A passing thread may have left a round of tidying to the worker.
    assertThat(queue.stats().finished()).isOne();
  }
}
