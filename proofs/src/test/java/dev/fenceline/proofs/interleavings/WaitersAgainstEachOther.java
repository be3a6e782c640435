package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Waiter;
import java.util.List;

/** G9: two waiters arrive as a third leaves its place. Each finds one, and is woken once. */
final class WaitersAgainstEachOther extends Race {
  private final Counter counter = new Counter(0);
  private final Waiter leaving = counter.whenReached(1, () -> {});

  @Override
  public List<Act> actors() {
    return List.of(() -> register("one"), this::replace, () -> register("two"));
  }

  private void replace() {
    leaving.cancel();
    register("three");
  }

  private void register(String name) {
    counter.whenReached(1, journal.step(name));
  }

  @Override
  public void verify() {
    counter.advanceTo(1);
    assertThat(journal.ran).containsExactlyInAnyOrder("one", "two", "three");
    assertThat(counter.waiterCount()).isZero();
  }
}
