package dev.fenceline.executor.failure;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing that went wrong, shared by all the queues that it reaches. */
public final class Fault {
  final Mishap kind;
  final @Nullable EnqueueSite site;

  /** Only for a fault that its queue carried on from. */
  final @Nullable Tally tally;

  private final Throwable cause;

  /**
   * Added to by each thread that files the fault, which then looks at {@code collected}. Emptied by
   * whoever sets that.
   */
  private final AtomicReference<List<Ledger.Filing>> filings = new AtomicReference<>(List.of());

  /** Set by whichever thread hands the fault to a user. */
  private volatile boolean collected;

  /** Set by the one thread that logs it as uncollected. */
  private final AtomicBoolean logged = new AtomicBoolean();

  /** How many faults were folded into this. Raised by any thread, which then loads collected. */
  private final AtomicLong absorbed = new AtomicLong();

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

  /** Whether a user has asked for it. */
  public boolean isDeliberate() {
    return kind == Mishap.CANCELLED || kind == Mishap.ABORTED;
  }

  boolean isLogged() {
    return logged.get();
  }

  boolean tryMarkLogged() {
    return !logged.getAndSet(true);
  }

  /** No close need report this any more. */
  void dismiss() {
    collected = true;
    requireNonNull(filings.getAndSet(List.of())).forEach(Ledger.Filing::remove);
  }

  /** Has this fault stand for another, unless a user may have been given it with the old count. */
  boolean tryAbsorb(Fault other) {
    if (collected || other.collected) {
      return false;
    }
    absorbed.addAndGet(1 + other.absorbed.get());
    if (collected) {
      return false;
    }
    other.dismiss();
    return true;
  }

  /** How many other faults this one stands for. */
  long further() {
    return tally == null ? absorbed.get() : tally.count() - 1;
  }

  /** A tally is owed to its own queue's barrier, so a dependant must not collect it. */
  Fault forDependant() {
    return tally == null ? this : of(kind, cause, site);
  }

  /** Returns false if that ledger has had the fault before. */
  boolean tryFile(Ledger.Filing filing) {
    return requireNonNull(
            filings.updateAndGet(
                seen ->
                    seen.stream().anyMatch(other -> other.ledger() == filing.ledger())
                        ? seen
                        : Stream.concat(seen.stream(), Stream.of(filing)).toList()))
        .contains(filing);
  }
}
