package dev.fenceline.executor.failure;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The executor's one logger. */
public final class Log {
  private static final Logger LOGGER = System.getLogger("dev.fenceline.executor");

  private Log() {}

  public static void warn(String message, @Nullable Throwable thrown) {
    LOGGER.log(Level.WARNING, message, thrown);
  }

  public static void error(String message, Throwable thrown) {
    LOGGER.log(Level.ERROR, message, thrown);
  }
}
