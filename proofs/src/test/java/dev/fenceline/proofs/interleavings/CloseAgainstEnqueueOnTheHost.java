package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;

/** G10: closing a whole executor ends its threads, and runs exactly what it accepted. */
final class CloseAgainstEnqueueOnTheHost extends BlockingRace {
  private final WorkExecutor<Runnable> executor = startOnHost(1);
  private final SoftwareQueue<Runnable> queue = executor.newQueue("queue");
  private int accepted;
  private int ranAtClose;

  @Override
  public List<Act> actors() {
    return List.of(this::enqueue, this::close);
  }

  private void enqueue() {
    try {
      queue.enqueue(journal.step("racing"));
      accepted++;
    } catch (IllegalStateException refused) {
      // The count of accepted commands shows that this one was refused.
    }
  }

  private void close() {
    executor.close();
    ranAtClose = journal.ran.size();
  }

  @Override
  public void verify() {
    assertThat(journal.ran).hasSize(accepted).hasSize(ranAtClose);
    assertThat(executor.lossCause()).isEmpty();
  }
}
