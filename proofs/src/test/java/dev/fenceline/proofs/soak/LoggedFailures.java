package dev.fenceline.proofs.soak;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;

/** Keeps the exceptions that the executor logs, for a program that has a JVM to itself. */
final class LoggedFailures {
  private final Logger logger = Logger.getLogger("dev.fenceline.executor");
  private final Queue<Throwable> logged = new ConcurrentLinkedQueue<>();

  LoggedFailures() {
    logger.setFilter(record -> record.getThrown() != null && logged.add(record.getThrown()));
  }

  boolean include(Throwable failure) {
    return logged.stream().anyMatch(each -> tellsOf(each, failure));
  }

  /** Whether an exception, which may be null, is the failure or is caused by it. */
  static boolean tellsOf(Throwable exception, Throwable failure) {
    return exception != null
        && (exception.equals(failure) || tellsOf(exception.getCause(), failure));
  }
}
