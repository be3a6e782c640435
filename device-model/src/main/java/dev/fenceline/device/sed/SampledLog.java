package dev.fenceline.device.sed;

import dev.fenceline.queues.Logs;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Logs the 1st, 10th, 100th and so on of one kind of warning, of which there may be millions. */
final class SampledLog {
  private long count;
  private long nextLogged = 1;

  void warn(Supplier<String> message, @Nullable Throwable cause) {
    if (++count == nextLogged) {
      nextLogged *= 10;
      Logs.write(
          "dev.fenceline.device.sed",
          System.Logger.Level.WARNING,
          message.get() + " (number " + count + "; the next logged is " + nextLogged + ")",
          cause);
    }
  }
}
