package dev.fenceline.stress;

/** What a failing command throws. It has no stack trace, which would take longer than the race. */
final class StacklessFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static final Runnable COMMAND =
      () -> {
        throw new StacklessFailure();
      };

  StacklessFailure() {
    super("glitch", null, false, false);
  }
}
