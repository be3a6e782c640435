package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Line;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FutureCompleterTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aCloseWaitsForAUserWhoIsStillStoppingTheWorkOfTheFutureThatItCancels() throws Exception {
    FutureCompleter completer = FutureCompleter.forExecutor(null, null);
    Line outcome = Line.ofWork("a request", SystemParker.INSTANCE);
    Gate stopping = rig.gate();
    CompletableFuture<String> future =
        completer.futureOf(outcome, () -> "result", () -> null, stopping);
    assertThat(completer.awaitContinuations(Deadline.afterNanos(0))).isTrue();

    Call cancel = Call.start("cancel", () -> future.cancel(false));
    stopping.awaitEntered();
    assertThat(completer.awaitContinuations(Deadline.afterNanos(0))).isFalse();

    stopping.open();
    assertThat(completer.awaitContinuations(Deadline.NEVER)).isTrue();
    assertThat(future).isCancelled();
    cancel.join();
  }

  @Test
  void aSearchForDueFuturesDoesNotCountIfOneFinishesMeanwhile() {
    FutureCompleter completer = FutureCompleter.forExecutor(null, null);
    Line outcome = Line.ofWork("a request", SystemParker.INSTANCE);
    CompletableFuture<Void> future = completer.futureOf(outcome, () -> null);
    assertThat(completer.holdsWithNoneDue(() -> true)).isTrue();
    assertThat(completer.holdsWithNoneDue(() -> false)).isFalse();

    assertThat(completer.holdsWithNoneDue(() -> future.complete(null))).isFalse();

    assertThat(future).isCompleted();
    assertThat(completer.holdsWithNoneDue(() -> true)).isTrue();
  }
}
