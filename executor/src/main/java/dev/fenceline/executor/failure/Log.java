package dev.fenceline.executor.failure;

import dev.fenceline.queues.DeferrableAction;
import dev.fenceline.queues.MemoryReserve;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * The executor's one logger. A record may be all that tells of a failure, so one that finds the
 * heap full is repeated: at once with the memory reserve, and then until there is room.
 */
public final class Log {
  private static final Logger LOGGER = System.getLogger("dev.fenceline.executor");

  private Log() {}

  public static void warn(String message, @Nullable Throwable thrown) {
    warn(message, "", thrown);
  }

  /** Joins the message's two parts here, so that the caller need not allocate. */
  public static void warn(Object subject, String rest, @Nullable Throwable thrown) {
    log(Level.WARNING, subject, rest, thrown);
  }

  public static void error(String message, Throwable thrown) {
    log(Level.ERROR, message, "", thrown);
  }

  private static void log(Level level, Object subject, String rest, @Nullable Throwable thrown) {
    try {
      write(level, subject, rest, thrown);
    } catch (OutOfMemoryError full) {
      MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
      new Retry(level, subject, rest, thrown).start();
    }
  }

  private static void write(Level level, Object subject, String rest, @Nullable Throwable thrown) {
    LOGGER.log(level, subject + rest, thrown);
  }

  private static final class Retry extends DeferrableAction {
    private final Level level;
    private final Object subject;
    private final String rest;
    private final @Nullable Throwable thrown;

    Retry(Level level, Object subject, String rest, @Nullable Throwable thrown) {
      this.level = level;
      this.subject = subject;
      this.rest = rest;
      this.thrown = thrown;
    }

    void start() {
      try {
        finish();
      } catch (OutOfMemoryError stillFull) {
        defer(stillFull);
      }
    }

    @Override
    protected void finish() {
      write(level, subject, rest, thrown);
    }
  }
}
