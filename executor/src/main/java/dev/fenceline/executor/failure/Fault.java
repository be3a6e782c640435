package dev.fenceline.executor.failure;

import java.util.concurrent.CancellationException;

/** One thing that went wrong, shared by all the queues that it reaches. */
public final class Fault {
  /** Completes the sentence "queue 'x' ... at position 3". */
  enum Kind {
    COMMAND("had a command fail"),
    CANCELLED("was cancelled"),
    ABORTED("was aborted"),
    LOST("lost its device");

    final String verb;

    Kind(String verb) {
      this.verb = verb;
    }
  }

  private final Kind kind;
  private final Throwable cause;

  /** Set by whichever thread hands the fault to a user. */
  private volatile boolean collected;

  /** Written by the thread that files the fault, which then looks at {@code collected} again. */
  private volatile Runnable onCollected = () -> {};

  private Fault(Kind kind, Throwable cause, boolean collected) {
    this.kind = kind;
    this.cause = cause;
    this.collected = collected;
  }

  public static Fault ofCommand(Throwable cause) {
    return new Fault(Kind.COMMAND, cause, false);
  }

  public static Fault ofLoss(Throwable cause) {
    return new Fault(Kind.LOST, cause, false);
  }

  /** Starts out collected, since a user asked for it. */
  public static Fault ofCancel() {
    return new Fault(Kind.CANCELLED, new CancellationException("cancel() was called"), true);
  }

  /** Starts out collected, since a user asked for it. */
  public static Fault ofAbort() {
    return new Fault(Kind.ABORTED, new CancellationException("abort() was called"), true);
  }

  public Throwable cause() {
    return cause;
  }

  public boolean isLoss() {
    return kind == Kind.LOST;
  }

  public boolean isCollected() {
    return collected;
  }

  public void collect() {
    collected = true;
    onCollected.run();
  }

  /** The action may run more than once. */
  void whenCollected(Runnable action) {
    onCollected = action;
    if (collected) {
      action.run();
    }
  }

  Kind kind() {
    return kind;
  }
}
