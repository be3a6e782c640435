package dev.fenceline.stress;

/** What a failing command throws. It has no stack trace, which would take longer than the race. */
final class Glitch extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static final Runnable COMMAND =
      () -> {
        throw new Glitch();
      };

  Glitch() {
    super("glitch", null, false, false);
  }
}
