package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.queues.DeferrableAction;
import dev.fenceline.queues.MemoryReserve;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Text;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The continuation that ends a stage's {@link Line}. It runs on whichever thread completes the
 * stage. If that thread is short of stack or heap, it cannot be refused as a caller is, since the
 * stage would swallow the error. Another thread then ends the line.
 */
public final class StageEnd extends DeferrableAction
    implements BiConsumer<@Nullable Object, @Nullable Throwable> {
  private final String name;
  private final Line line;

  /** Written by the completing thread, before it finishes or defers this. */
  private @Nullable Throwable thrown;

  private StageEnd(CompletionStage<?> stage) {
    name = stage.getClass().getName();
    line =
        Line.ofStage(
            "stage " + Text.quote(name), EventFuture.originOf(stage), SystemParker.INSTANCE);
  }

  /** The point that completes with the stage. */
  public static Point of(CompletionStage<?> stage) {
    MemoryReserve.refill();
    StageEnd end = new StageEnd(stage);
    EventFuture.attachFirst(stage, () -> EventFuture.whenDone(stage, end));
    return end.line.at(1);
  }

  @Override
  public void accept(@Nullable Object result, @Nullable Throwable failure) {
    thrown = failure;
    try {
      StackSpace.requireInOwnFrame();
      finish();
    } catch (StackOverflowError | OutOfMemoryError full) {
      defer(full);
    }
  }

  @Override
  protected void finish() {
    Throwable failure = thrown;
    if (failure == null) {
      line.signal(1);
    } else {
      Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
      line.fail(Failure.of(name, Fault.of(FaultKind.STAGE, cause != null ? cause : failure)));
    }
  }
}
