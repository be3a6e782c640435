package dev.fenceline.queues;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * Writes log records so that a broken logger never ends the caller's work. Any thread may call it.
 *
 * <p>The first record may be written on a full heap, and a class whose initializer runs out of heap
 * stays broken for good. So this class has no initializer, and copes if one of the JDK's is broken.
 */
public final class Logs {
  private Logs() {}

  /**
   * A record that the logger throws on goes to standard error. Only a full heap reaches the caller,
   * who may repeat the call.
   */
  public static void write(String logger, Level level, String message, @Nullable Throwable thrown) {
    try {
      System.getLogger(logger).log(level, message, thrown);
    } catch (OutOfMemoryError full) {
      throw full;
    } catch (Throwable ofLogger) {
      Exception report = new Exception("the logger threw on: " + message, thrown);
      report.addSuppressed(ofLogger);
      print(report);
    }
  }

  /** The report's own message comes first, so it is printed even if a cause cannot be. */
  private static void print(Exception report) {
    try {
      report.printStackTrace();
    } catch (OutOfMemoryError full) {
      throw full;
    } catch (Throwable ofACauseOrStandardError) {
      // Nothing more can be written.
    }
  }
}
