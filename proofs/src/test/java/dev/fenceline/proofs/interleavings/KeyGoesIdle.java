package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * A task arrives as its key goes idle on one thread. It runs once, after the one before, on either.
 */
final class KeyGoesIdle extends BlockingRace {
  private final SteppedExecutor<Runnable> rig = steppedHost(2);
  private final KeyedExecutor<String> keyed = KeyedExecutor.create(rig.executor);
  private final Runnable second = journal.step("second");

  KeyGoesIdle() {
    rig.answerSignals();
    keyed.execute("key", journal.step("first"));
    rig.runner(0).takeWakeUp();
  }

  @Override
  public List<Act> actors() {
    return List.of(this::runUntilIdle, () -> keyed.execute("key", second), () -> rig.step(1));
  }

  private void runUntilIdle() {
    rig.step(0);
    rig.step(0);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactly("first", "second");
    assertThat(keyed.stats().busyKeys()).isZero();
  }
}
