package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.queues.Text;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Names a command or a key by its own {@code toString}, which may throw, or want a lock that it
 * holds.
 */
public final class Labels {
  private static final long PATIENCE_MILLIS = 200;
  private static final int LONGEST = 200;

  private Labels() {}

  /** Its text, quoted. */
  static String of(FutureCompleter futures, Object command) {
    return Text.quote(askAHelper(futures, command));
  }

  /** For a thread that may call the user's code itself. */
  public static String askHere(Object object) {
    try {
      return shorten(requireNonNull(object.toString()));
    } catch (RuntimeException | StackOverflowError unnamed) {
      return object.getClass().getName();
    }
  }

  /** For a thread that must not be held up. */
  public static String askAHelper(FutureCompleter futures, Object command) {
    FutureTask<String> naming = new FutureTask<>(() -> askHere(command));
    futures.relay.execute(naming);
    String label = command.getClass().getName();
    try {
      label = naming.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException unnamed) {
      // Its class has to do.
    }
    return label;
  }

  private static String shorten(String label) {
    return label.length() > LONGEST ? label.substring(0, LONGEST) + "..." : label;
  }
}
