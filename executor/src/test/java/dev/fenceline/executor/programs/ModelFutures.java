package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The futures of a program's events and commands. Real helper threads complete them, so they may
 * lag.
 */
final class ModelFutures {
  /** Its outcome's check is given what it failed with, or null. */
  private record Made(
      ModelQueue queue,
      int end,
      BooleanSupplier isOver,
      Consumer<Throwable> checkOutcome,
      CompletableFuture<Void> future) {
    boolean precedes(Made later) {
      return queue == later.queue && end < later.end;
    }
  }

  private final List<Made> made = new ArrayList<>();

  void add(ModelEvent event) {
    Consumer<Throwable> checkOutcome =
        thrown ->
            assertThat(thrown != null)
                .as("G12: the outcome of %s", event.real())
                .isEqualTo(event.failure() != null);
    CompletableFuture<Void> future = event.real().toCompletableFuture();
    made.add(new Made(event.queue(), event.end(), event::isOver, checkOutcome, future));
  }

  void add(Command command, CompletableFuture<Void> future) {
    BooleanSupplier isOver = () -> command.queue.over > command.index;
    made.add(new Made(command.queue, command.index + 1, isOver, command::checkFuture, future));
  }

  void check() {
    for (int i = 0; i < made.size(); i++) {
      Made later = made.get(i);
      if (later.future.isDone()) {
        assertThat(later.isOver.getAsBoolean())
            .as("G12: the future at %d of %s is early", later.end, later.queue)
            .isTrue();
        assertThat(made.subList(0, i))
            .as("G12: the futures before %d of %s", later.end, later.queue)
            .allMatch(earlier -> !earlier.precedes(later) || earlier.future.isDone());
      }
    }
  }

  /** Once all slots are over: waits for the futures, and returns the causes that they collected. */
  List<Throwable> finish() {
    List<Throwable> causes = new ArrayList<>();
    for (Made each : made) {
      Throwable thrown = failureOf(each.future);
      each.checkOutcome.accept(thrown);
      causes.addAll(chainOf(thrown));
    }
    return causes;
  }

  static Throwable failureOf(CompletableFuture<Void> future) {
    return future.handle((result, failure) -> failure).join();
  }

  /** An exception and its causes, which is empty for null. */
  static List<Throwable> chainOf(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).toList();
  }
}
