package dev.fenceline.executor.failure;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One thing that went wrong, shared by all the queues that it reaches. */
public final class Fault {
  final Mishap kind;
  final @Nullable EnqueueSite site;

  /** Only for a fault that its queue carried on from. */
  final @Nullable Tally tally;

  private final Throwable cause;

  /** Set by the first thread that makes a queue inherit this fault. */
  private final AtomicBoolean adopted = new AtomicBoolean();

  /** Set by whichever thread hands the fault to a user. */
  private volatile boolean collected;

  /** Written by the thread that files the fault, which then looks at {@code collected} again. */
  private volatile Runnable onCollected = () -> {};

  Fault(Mishap kind, Throwable cause, @Nullable EnqueueSite site, @Nullable Tally tally) {
    this.kind = kind;
    this.cause = cause;
    this.site = site;
    this.tally = tally;
  }

  public static Fault of(Mishap kind, Throwable cause) {
    return of(kind, cause, null);
  }

  public static Fault of(Mishap kind, Throwable cause, @Nullable EnqueueSite site) {
    return new Fault(kind, cause, site, null);
  }

  /** A fault that starts out collected, since a user asked for it or has been given its cause. */
  public static Fault known(Mishap kind, Throwable cause) {
    Fault fault = of(kind, cause);
    fault.dismiss();
    return fault;
  }

  public static Fault ofCancel() {
    return known(Mishap.CANCELLED, new CancellationException("cancel() was called"));
  }

  public static Fault ofAbort(String reason) {
    return known(Mishap.ABORTED, new CancellationException(reason));
  }

  public Throwable cause() {
    return cause;
  }

  public boolean isLoss() {
    return kind == Mishap.LOST;
  }

  public boolean isCollected() {
    return collected;
  }

  /**
   * Notes that a user knows. Work that a close strands is its caller's news, whoever else hears.
   */
  public void collect() {
    if (kind != Mishap.STRANDED) {
      dismiss();
    }
  }

  /** Returns true once for a fault that began outside any executor, and so is in no ledger. */
  public boolean tryAdopt() {
    return (kind == Mishap.TIMELINE || kind == Mishap.STAGE) && !adopted.getAndSet(true);
  }

  /** No close need report this any more. */
  void dismiss() {
    collected = true;
    onCollected.run();
  }

  /** A tally is owed to its own queue's barrier, so a dependant must not collect it. */
  Fault forDependant() {
    return tally == null ? this : of(kind, cause, site);
  }

  /** The action may run more than once. */
  void whenCollected(Runnable action) {
    onCollected = action;
    if (collected) {
      action.run();
    }
  }
}
