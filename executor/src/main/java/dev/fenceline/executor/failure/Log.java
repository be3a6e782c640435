package dev.fenceline.executor.failure;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The executor's one logger. */
public final class Log {
  private static final Logger LOGGER = System.getLogger("dev.fenceline.executor");

  private Log() {}

  public static void warn(String message, @Nullable Throwable thrown) {
    log(Level.WARNING, message, thrown);
  }

  public static void error(String message, Throwable thrown) {
    log(Level.ERROR, message, thrown);
  }

  /** A handler that throws must not end the caller's work, so the record goes to standard error. */
  private static void log(Level level, String message, @Nullable Throwable thrown) {
    try {
      LOGGER.log(level, message, thrown);
    } catch (RuntimeException ofHandler) {
      Exception report = new Exception("a log handler threw on: " + message, thrown);
      report.addSuppressed(ofHandler);
      report.printStackTrace();
    }
  }
}
