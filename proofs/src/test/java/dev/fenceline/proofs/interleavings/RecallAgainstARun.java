package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A run of tiny tasks is recalled, and another thread goes on. Each key's tasks run once, in order.
 */
final class RecallAgainstARun extends BlockingRace {
  private static final int TASKS = 16;

  private final SteppedExecutor<Runnable> rig = steppedHost(2);
  private final KeyedExecutor<Integer> keyed = KeyedExecutor.create(rig.executor);
  private final int[] counts = new int[2];

  RecallAgainstARun() {
    for (int i = 0; i < 3 * TASKS; i++) {
      keyed.execute(-1, () -> {}); // These show that tasks are quick.
    }
    rig.runDry();
    IntStream.range(0, TASKS).forEach(this::add);
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> rig.step(0),
        () -> {
          keyed.pending(0);
          add(TASKS);
          rig.step(1);
        });
  }

  private void add(int serial) {
    keyed.execute(
        serial % 2, () -> counts[serial % 2] += counts[serial % 2] == serial / 2 ? 1 : 100);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(counts).containsExactly(TASKS / 2 + 1, TASKS / 2);
    assertThat(keyed.stats().pending()).isZero();
  }
}
