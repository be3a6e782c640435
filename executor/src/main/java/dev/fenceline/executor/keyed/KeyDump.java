package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A keyed executor's part of a dump. It is taken under the lock, and put into words without it. */
final class KeyDump {
  /** Of each kind. Keys that only wait their turn are just counted. */
  private static final int MOST_SHOWN = 64;

  private final String heading;
  private final List<Supplier<String>> running = new ArrayList<>();
  private final List<Supplier<String>> held = new ArrayList<>();
  private final List<Supplier<String>> stopped = new ArrayList<>();

  KeyDump(String name, KeyTable table) {
    for (KeyQueue key : table.list()) {
      note(key, table);
    }
    heading = "%s: %d pending, of %d keys".formatted(name, table.room.pending(), table.busyKeys);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(heading));
    for (List<Supplier<String>> kind : List.of(running, held, stopped)) {
      kind.stream().limit(MOST_SHOWN).forEach(line -> lines.add("  " + line.get()));
      if (kind.size() > MOST_SHOWN) {
        lines.add("  and %d more such keys".formatted(kind.size() - MOST_SHOWN));
      }
    }
    return lines;
  }

  private void note(KeyQueue key, KeyTable table) {
    int size = key.size;
    Failure stop = key.stop();
    KeyBatch batch = key.batch;
    Wait wait = key.first == null ? null : key.first.asWait();
    if (batch != null) {
      KeyProgress progress = table.progressOf(key);
      Thread thread = requireNonNull(batch.thread);
      running.add(
          () ->
              "key %s, %d pending: a task is running on thread %s"
                  .formatted(Text.quote(progress.name()), size, Text.of(thread)));
    } else if (wait != null) {
      KeyProgress progress = table.progressOf(key);
      held.add(() -> "key %s, %d pending: %s".formatted(Text.quote(progress.name()), size, wait));
    }
    if (stop != null) {
      KeyProgress progress = table.progressOf(key);
      stopped.add(
          () ->
              "key %s is stopped: %s"
                  .formatted(Text.quote(progress.name()), stop.describe(progress.name())));
    }
  }
}
