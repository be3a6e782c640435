package dev.fenceline.executor.rig;

import java.util.logging.Logger;

/** Silences the executor's logger, for proofs that cause failures by the thousand. */
public final class QuietLog {
  /** Held here, since a logger that is collected forgets its level. */
  private static final Logger LOGGER = Logger.getLogger("dev.fenceline.executor");

  private QuietLog() {}

  public static void install() {
    LOGGER.setLevel(java.util.logging.Level.OFF);
  }

  public static void uninstall() {
    LOGGER.setLevel(null);
  }
}
