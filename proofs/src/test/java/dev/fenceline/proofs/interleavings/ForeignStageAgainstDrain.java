package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.AsyncStage;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A foreign stage completes while a drain looks. A continuation that the stage starts is the
 * executor's own, and the drain finds no quiet before it has run.
 */
final class ForeignStageAgainstDrain extends Race {
  private final FutureCompleter futures = FutureCompleter.forExecutor(null, null);
  private final CompletableFuture<String> foreign = new CompletableFuture<>();
  private final CompletableFuture<Void> derived;
  private volatile boolean hasRun;
  private boolean wasOutside;
  private boolean wasQuietTooSoon;

  ForeignStageAgainstDrain() {
    Line done = Line.timeline("done", SystemParker.INSTANCE);
    done.signal(1);
    derived =
        futures
            .futureOf(done, () -> null)
            .runAfterBoth(
                foreign,
                () -> {
                  wasOutside = !futures.isCalledFromInside();
                  hasRun = true;
                });
    futures.beginDraining(Deadline.NEVER);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> foreign.complete("value"), () -> wasQuietTooSoon = isQuiet() && !hasRun);
  }

  @Override
  public void verify() {
    assertThat(wasQuietTooSoon).isFalse();
    assertThat(wasOutside).isFalse();
    assertThat(derived).isCompleted();
    assertThat(isQuiet()).isTrue();
  }

  private boolean isQuiet() {
    return futures.holdsWithNoneDue(() -> !AsyncStage.isAnyUnfinished(futures));
  }
}
