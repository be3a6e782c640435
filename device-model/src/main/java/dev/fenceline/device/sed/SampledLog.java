package dev.fenceline.device.sed;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Logs the 1st, 10th, 100th and so on of one kind of warning, of which there may be millions. */
final class SampledLog {
  private static final System.Logger LOGGER = System.getLogger("dev.fenceline.device.sed");

  private long count;
  private long nextLogged = 1;

  void warn(Supplier<String> message, @Nullable Throwable cause) {
    if (++count == nextLogged) {
      nextLogged *= 10;
      LOGGER.log(
          System.Logger.Level.WARNING,
          message.get() + " (number " + count + "; the next logged is " + nextLogged + ")",
          cause);
    }
  }
}
