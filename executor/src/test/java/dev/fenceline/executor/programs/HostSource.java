package dev.fenceline.executor.programs;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.Timeline;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;

/** A timeline's value or a stage, which ends when the program says so. */
final class HostSource implements Source {
  final Throwable cause = new IllegalStateException("a source on the host failed");

  /** Null for a stage. */
  private final Timeline timeline;

  private final CompletableFuture<Void> stage = new CompletableFuture<>();
  private final Event real;
  private boolean over;
  private ModelFailure failure;

  HostSource(boolean isTimeline) {
    timeline = isTimeline ? Timeline.create("of the host") : null;
    real = isTimeline ? timeline.at(1) : Event.from(stage);
  }

  void end(boolean fails) {
    if (over) {
      return;
    }
    over = true;
    failure = fails ? new ModelFailure(cause) : null;
    if (timeline != null && fails) {
      timeline.fail(cause);
    } else if (timeline != null) {
      timeline.signal(1);
    } else if (fails) {
      stage.completeExceptionally(cause);
    } else {
      stage.complete(null);
    }
  }

  @Override
  public Event real() {
    return real;
  }

  @Override
  public boolean isOver() {
    return over;
  }

  @Override
  public ModelFailure failure() {
    return failure;
  }

  @Override
  public boolean coversWork() {
    return timeline == null;
  }

  @Override
  public boolean hasSettled(BiPredicate<Wait, ModelEpoch> counts, Set<Wait> visited) {
    return over || !coversWork();
  }
}
