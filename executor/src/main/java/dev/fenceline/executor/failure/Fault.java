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
  final FaultKind kind;

  /** What it is said of, where it has no position in a queue. For a part, which one it is. */
  final String subject;

  final @Nullable EnqueueSite site;

  /** Only for a fault that its queue carried on from. */
  final @Nullable FailureCount failureCount;

  private final Throwable cause;

  /**
   * Added to by each thread that files the fault, which then looks at {@code claimed}. Emptied by
   * whoever sets that.
   */
  private final AtomicReference<List<UnreportedFailures.Filing>> filings =
      new AtomicReference<>(List.of());

  /** Set by whichever thread hands the fault to a user, or reserves it for a future. */
  private volatile boolean claimed;

  /** Set by a thread that hands it to a user, before that sets {@code claimed}. */
  private volatile boolean delivered;

  /** Set by the one thread that logs it, and cleared by that thread if the heap is full. */
  private final AtomicBoolean logged = new AtomicBoolean();

  /** How many faults were merged into this. Raised by any thread, which then loads claimed. */
  private final AtomicLong absorbed = new AtomicLong();

  private Fault(
      FaultKind kind,
      String subject,
      Throwable cause,
      @Nullable EnqueueSite site,
      @Nullable FailureCount failureCount) {
    this.kind = kind;
    this.subject = subject;
    this.cause = cause;
    this.site = site;
    this.failureCount = failureCount;
  }

  public static Fault of(FaultKind kind, Throwable cause) {
    return of(kind, cause, null);
  }

  public static Fault of(FaultKind kind, Throwable cause, @Nullable EnqueueSite site) {
    return new Fault(kind, kind.subject, cause, site, null);
  }

  /** Of one part of a slot that has many. */
  public static Fault ofAPart(String part, Throwable cause, @Nullable EnqueueSite site) {
    return new Fault(FaultKind.PART, part, cause, site, null);
  }

  public static Fault ofAKey(FaultKind kind, Throwable cause) {
    return new Fault(kind, "key", cause, null, null);
  }

  /** Of the task of a key that is known only by its class. */
  public static Fault ofAnUnnamedKey(Throwable cause) {
    return new Fault(FaultKind.TASK, "a key of class", cause, null, null);
  }

  /** A fault that starts out collected, since a user asked for it or has been given its cause. */
  public static Fault known(FaultKind kind, Throwable cause) {
    Fault fault = of(kind, cause);
    fault.dismiss();
    return fault;
  }

  public static Fault ofCancel() {
    return known(FaultKind.CANCELLED, new CancellationException("cancel() was called"));
  }

  public static Fault ofAbort(String reason) {
    return known(FaultKind.ABORTED, new CancellationException(reason));
  }

  public Throwable cause() {
    return cause;
  }

  public boolean isLoss() {
    return kind == FaultKind.LOST;
  }

  /** Whether its queue carried on from it, so that only that queue's barrier collects it. */
  public boolean isCounted() {
    return failureCount != null;
  }

  /** Whether a user has been given it, or it is reserved for a future. */
  public boolean isClaimed() {
    return claimed;
  }

  /**
   * Notes that a user knows. Work that a close strands is its caller's news, whoever else hears.
   */
  public void collect() {
    if (kind != FaultKind.STRANDED) {
      dismiss();
    }
  }

  /** Notes that it is on its way to a future, so that no close throws it meanwhile. */
  public void reserve() {
    if (kind != FaultKind.STRANDED) {
      unfile();
    }
  }

  /** For one that may have been reserved: logs it once, if nobody has been given it. */
  public void logIfUndelivered(Runnable log) {
    if (kind != FaultKind.STRANDED && !delivered) {
      logOnce(log);
    }
  }

  /** Whether a user has asked for it. */
  public boolean isDeliberate() {
    return kind == FaultKind.CANCELLED || kind == FaultKind.ABORTED;
  }

  boolean isLogged() {
    return logged.get();
  }

  /** A log that finds the heap full does not count, since its caller will try again. */
  void logOnce(Runnable log) {
    if (logged.getAndSet(true)) {
      return;
    }
    try {
      log.run();
    } catch (OutOfMemoryError full) {
      logged.set(false);
      throw full;
    }
  }

  /** No close need report this any more. */
  void dismiss() {
    delivered = true;
    unfile();
  }

  private void unfile() {
    claimed = true;
    requireNonNull(filings.getAndSet(List.of())).forEach(UnreportedFailures.Filing::remove);
  }

  /** Has this fault stand for another, unless a user may have been given it with the old count. */
  boolean tryAbsorb(Fault other) {
    if (claimed || other.claimed) {
      return false;
    }
    absorbed.addAndGet(1 + other.absorbed.get());
    if (claimed) {
      return false;
    }
    other.dismiss();
    return true;
  }

  /** How many other faults this one stands for. */
  long further() {
    return failureCount == null ? absorbed.get() : failureCount.count() - 1;
  }

  /** A count is owed to its own queue's barrier, so a dependant must not collect it. */
  Fault forDependant() {
    return failureCount == null ? this : copyWith(null);
  }

  Fault copyWith(@Nullable FailureCount count) {
    return new Fault(kind, subject, cause, site, count);
  }

  /** Completes the sentence "queue 'x' ... at position 3". */
  String verb() {
    return kind == FaultKind.PART ? kind.verb.replace("%s", subject) : kind.verb;
  }

  /** Returns false if that list of unreported failures has had the fault before. */
  boolean tryFile(UnreportedFailures.Filing filing) {
    return requireNonNull(
            filings.updateAndGet(
                seen ->
                    seen.stream().anyMatch(other -> other.unreported() == filing.unreported())
                        ? seen
                        : Stream.concat(seen.stream(), Stream.of(filing)).toList()))
        .contains(filing);
  }
}
