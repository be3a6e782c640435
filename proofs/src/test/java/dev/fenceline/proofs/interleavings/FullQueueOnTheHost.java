package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import java.util.List;

/** G1, G8, G9: a producer blocks on a ring of one, which the real host device empties. */
final class FullQueueOnTheHost extends BlockingRace {
  private final SoftwareQueue<Runnable> queue = startOnHost(1).queue("queue").capacity(1).open();

  FullQueueOnTheHost() {
    queue.enqueue(journal.step("first"));
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> queue.enqueue(journal.step("second")));
  }

  @Override
  public void verify() {
    assertThat(journal.ran).containsExactly("first", "second");
  }
}
