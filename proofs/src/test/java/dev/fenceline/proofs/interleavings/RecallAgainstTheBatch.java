package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.stream.Stream;

/** One thread takes the keys of another's batch. Each task runs once, and each key's in order. */
final class RecallAgainstTheBatch extends BlockingRace {
  private final SteppedExecutor<Runnable> rig = steppedHost(2);
  private final KeyedExecutor<Character> keyed = KeyedExecutor.create(rig.executor);

  RecallAgainstTheBatch() {
    for (int i = 0; i < 3; i++) {
      keyed.execute('w', () -> {}); // These let the first thread's batches grow.
    }
    rig.step(0);
    Stream.of("a1", "b1", "b2", "c1", "d1")
        .forEach(label -> keyed.execute(label.charAt(0), journal.step(label)));
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.step(0), this::recallAndRun);
  }

  private void recallAndRun() {
    keyed.pending('b');
    rig.step(1);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran)
        .containsExactlyInAnyOrder("a1", "b1", "b2", "c1", "d1")
        .containsSubsequence("b1", "b2");
    assertThat(rig.executor.isHealthy()).isTrue();
  }
}
