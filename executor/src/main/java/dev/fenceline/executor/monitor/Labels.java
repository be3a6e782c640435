package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.QueueState;
import dev.fenceline.queues.Text;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Names a command by its own {@code toString}, which may throw, or want a lock that it holds. */
final class Labels {
  private static final long PATIENCE_MILLIS = 200;
  private static final int LONGEST = 200;

  private Labels() {}

  static String of(QueueState<?> queue, Object command) {
    FutureTask<String> naming = new FutureTask<>(() -> requireNonNull(command.toString()));
    queue.futures.relay.execute(naming);
    String label = command.getClass().getName();
    try {
      label = naming.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException unnamed) {
      // Its class has to do.
    }
    return Text.quote(label.length() > LONGEST ? label.substring(0, LONGEST) + "..." : label);
  }
}
