package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.keyed.KeyedExecutor;
import java.util.List;

/** G10: a producer at a full key is refused or has its task run, and is never left asleep. */
final class FullKeyAgainstClose extends BlockingRace {
  private final KeyedExecutor<String> keyed =
      KeyedExecutor.builder(startOnHost(1)).keyCapacity(1).build();
  private final Runnable second = journal.step("second");
  private boolean isAccepted;

  FullKeyAgainstClose() {
    keyed.execute("key", journal.step("first"));
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> isAccepted = isAccepted(() -> keyed.execute("key", second)), keyed::closeAsync);
  }

  @Override
  public void verify() {
    assertThat(journal.ran).isEqualTo(isAccepted ? List.of("first", "second") : List.of("first"));
  }
}
