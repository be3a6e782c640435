package dev.fenceline.device.opencl;

import dev.fenceline.queues.Logs;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The OpenCL device's one logger. */
final class Log {
  private Log() {}

  static void warn(String message, @Nullable Throwable thrown) {
    Logs.write("dev.fenceline.device.opencl", Level.WARNING, message, thrown);
  }
}
