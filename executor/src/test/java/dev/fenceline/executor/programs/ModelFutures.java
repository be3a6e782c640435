package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The futures of a program's events. Real helper threads complete them, so they may lag. */
final class ModelFutures {
  private record Made(ModelEvent event, CompletableFuture<Void> future) {}

  private final List<Made> made = new ArrayList<>();

  void add(ModelEvent event) {
    made.add(new Made(event, event.real().toCompletableFuture()));
  }

  void check() {
    for (int i = 0; i < made.size(); i++) {
      Made later = made.get(i);
      if (later.future.isDone()) {
        assertThat(later.event.isOver())
            .as("G12: the future of %s is early", later.event.real())
            .isTrue();
        assertThat(made.subList(0, i))
            .as("G12: the futures before that of %s", later.event.real())
            .allMatch(earlier -> !precedes(earlier.event, later.event) || earlier.future.isDone());
      }
    }
  }

  /**
   * Once all events are over: waits for the futures, and returns the causes that they collected.
   */
  List<Throwable> finish() {
    List<Throwable> causes = new ArrayList<>();
    for (Made each : made) {
      Throwable thrown = each.future.handle((result, failure) -> failure).join();
      assertThat(thrown != null)
          .as("G12: the outcome of %s", each.event.real())
          .isEqualTo(each.event.failure() != null);
      if (thrown != null) {
        causes.add(thrown.getCause());
      }
    }
    return causes;
  }

  private static boolean precedes(ModelEvent earlier, ModelEvent later) {
    return earlier.queue() == later.queue() && earlier.end() < later.end();
  }
}
