package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import java.util.List;

/** G9: the real host device runs what arrives as its thread goes to sleep. */
final class HostFallsAsleep extends BlockingRace {
  private final SoftwareQueue<Runnable> queue = startOnHost(1).newQueue("queue");
  private final Runnable second = journal.step("second");

  @Override
  public List<Act> actors() {
    return List.of(this::enqueueTwice);
  }

  private void enqueueTwice() {
    queue.enqueue(journal.step("first"));
    queue.enqueue(second);
  }

  @Override
  public void verify() {
    assertThat(journal.ran).containsExactly("first", "second");
  }
}
