package dev.fenceline.executor.watch;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.thread.Relay;
import dev.fenceline.queues.Text;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Names a command by its own {@code toString}, which may throw, or want a lock that it holds. */
final class Labels {
  private static final long PATIENCE_MILLIS = 200;
  private static final int LONGEST = 200;

  private Labels() {}

  static String of(Object command) {
    String label =
        CompletableFuture.supplyAsync(() -> requireNonNull(command.toString()), Relay.HELPERS)
            .orTimeout(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
            .exceptionally(failure -> command.getClass().getName())
            .join();
    return Text.quote(label.length() > LONGEST ? label.substring(0, LONGEST) + "..." : label);
  }
}
