package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.keyed.KeyedExecutor;
import java.util.List;

/** A key passes its wait, whoever holds the lock as that wait's source completes. */
final class AlertAgainstUnlock extends BlockingRace {
  private final KeyedExecutor<String> keyed = KeyedExecutor.create(steppedHost(1).executor);
  private final Timeline timeline = Timeline.create("timeline");
  private final Event behindTheWait;

  AlertAgainstUnlock() {
    keyed.waitFor("key", timeline.at(1));
    behindTheWait = keyed.record("key");
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> keyed.pending("other"), () -> timeline.signal(1));
  }

  @Override
  public void verify() {
    assertThat(behindTheWait.isComplete()).isTrue();
  }
}
