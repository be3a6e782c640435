package dev.fenceline.proofs.soak;

/** Ends the soak at the first broken promise, on whichever thread finds it. */
final class Violation {
  private Violation() {}

  static void require(boolean kept, String promise) {
    if (!kept) {
      report(new AssertionError(promise));
    }
  }

  /** A command cannot just throw: the executor would take that for a planned failure. */
  static void report(Throwable breach) {
    System.out.println("BREACH: " + breach);
    breach.printStackTrace(System.out);
    Runtime.getRuntime().halt(1);
  }
}
