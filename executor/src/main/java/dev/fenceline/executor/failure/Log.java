package dev.fenceline.executor.failure;

import dev.fenceline.queues.Logs;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The executor's one logger. */
public final class Log {
  private static final String NAME = "dev.fenceline.executor";

  private Log() {}

  public static void warn(String message, @Nullable Throwable thrown) {
    Logs.write(NAME, Level.WARNING, message, thrown);
  }

  public static void error(String message, Throwable thrown) {
    Logs.write(NAME, Level.ERROR, message, thrown);
  }
}
