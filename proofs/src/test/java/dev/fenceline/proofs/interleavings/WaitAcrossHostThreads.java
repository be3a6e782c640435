package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.rig.Status;
import java.util.List;

/** G2, G9: one thread of the real host device waits for another, and is woken. */
final class WaitAcrossHostThreads extends BlockingRace {
  private final WorkExecutor<Runnable> executor = startOnHost(2);
  private final SoftwareQueue<Runnable> target = executor.queue("target").exclusive().open();

  WaitAcrossHostThreads() {
    SoftwareQueue<Runnable> source = executor.queue("source").exclusive().open();
    source.enqueue(journal.step("source"));
    target.waitFor(source.record());
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> target.enqueue(journal.step("target")));
  }

  @Override
  public void verify() {
    assertThat(journal.ran).containsExactly("source", "target");
    assertThat(Status.of(target.record())).isEqualTo(Status.SUCCEEDED);
  }
}
