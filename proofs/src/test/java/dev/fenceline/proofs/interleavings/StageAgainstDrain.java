package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.AsyncStage;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** One Async stage starts another as it ends. A drain finds no quiet moment between the two. */
final class StageAgainstDrain extends Race {
  private final FutureCompleter futures = FutureCompleter.forExecutor(null, null);
  private final Queue<Runnable> pool = new ArrayDeque<>();
  private final CompletableFuture<Void> last;
  private boolean wasQuiet;

  StageAgainstDrain() {
    Line done = Line.timeline("done", SystemParker.INSTANCE);
    done.signal(1);
    last =
        futures
            .futureOf(done, () -> null)
            .thenRunAsync(() -> {}, pool::add)
            .thenRunAsync(() -> {}, pool::add);
    futures.beginDraining(Deadline.NEVER);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> pool.remove().run(), () -> wasQuiet = isQuiet());
  }

  @Override
  public void verify() {
    pool.remove().run();
    assertThat(wasQuiet).isFalse();
    assertThat(last).isCompleted();
    assertThat(isQuiet()).isTrue();
  }

  private boolean isQuiet() {
    return futures.holdsWithNoneDue(() -> !AsyncStage.isAnyUnfinished(futures));
  }
}
