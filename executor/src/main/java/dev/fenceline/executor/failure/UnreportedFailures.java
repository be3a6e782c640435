package dev.fenceline.executor.failure;

import dev.fenceline.queues.Deadline;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's failures that nobody has collected yet. Each is logged once it has stood here for
 * four seconds, and stays for {@code close} to throw (G7).
 *
 * <p>A worker keeps the time, but only while there is something to log. A filing thread adds its
 * entry and then sets {@code timing}, and the worker clears that and then looks at the entries, so
 * one of them sees the other.
 */
public final class UnreportedFailures {
  /** Beyond this many, the oldest is logged and leaves. */
  public static final int LIMIT = 1024;

  private static final long LOG_AFTER_NANOS = 4_000_000_000L;
  private static final long LOOK_NANOS = 500_000_000;

  static {
    // The first failure may be a full heap, where an initializer would break its class for good.
    try {
      for (Class<?> type : List.of(Causes.class, FaultKind.class, Failure.Path.class)) {
        MethodHandles.lookup().ensureInitialized(type);
      }
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private final LongSupplier clock;
  private final Runnable wakeTimer;
  private final Executor helpers;
  private final ExceptionFactory<?> exceptions;
  private final FailureLog log;

  // Updated by any thread that files or collects a failure.
  private final ConcurrentSkipListMap<Long, Entry> entries = new ConcurrentSkipListMap<>();
  private final AtomicLong serials = new AtomicLong();

  /** Set by a thread that has something to log, and cleared by the worker. */
  private final AtomicBoolean timing = new AtomicBoolean();

  /** Set by the worker as it hands the logging to a helper, and cleared by that helper. */
  private volatile boolean logging;

  /** Set by the thread that ends the executor, which then looks at the entries. */
  private volatile boolean sealed;

  /**
   * Makes an empty list.
   *
   * @param wakeTimer has a worker call {@link #logOverdue}
   * @param helpers does the logging for that worker, since a handler may block
   */
  public UnreportedFailures(
      LongSupplier clock, Runnable wakeTimer, Executor helpers, ExceptionFactory<?> exceptions) {
    this.clock = clock;
    this.wakeTimer = wakeTimer;
    this.helpers = helpers;
    this.exceptions = exceptions;
    this.log = new FailureLog(clock, exceptions);
  }

  /** Any thread. Lock-free unless it has to log. A fault is kept once. */
  public void file(Object queue, String name, Failure failure) {
    Fault fault = failure.fault();
    if (sealed && fault.kind != FaultKind.UNRESCUED) {
      if (!failure.inherited()) {
        Log.warn(
            "something failed after its executor stopped", failure.toException(name, exceptions));
      }
      return;
    }
    Filing filing = new Filing(this, serials.getAndIncrement());
    if (fault.isClaimed() || !fault.tryFile(filing)) {
      return;
    }
    entries.put(filing.serial, new Entry(queue, name, failure, clock.getAsLong()));
    if (fault.isClaimed()) {
      filing.remove();
    }
    if (entries.size() > LIMIT) {
      pollOldest().ifPresent(this::logIfUncollected);
    }
    if (sealed && fault.kind != FaultKind.UNRESCUED) {
      logOlderThan(0);
    } else {
      startTiming();
    }
  }

  /** The worker's duty. Returns nanoseconds until it is next due. */
  public long logOverdue() {
    try {
      return lookForOverdue();
    } catch (OutOfMemoryError full) {
      return LOOK_NANOS; // Somebody else's full heap is no reason to lose the device.
    }
  }

  private long lookForOverdue() {
    timing.set(false);
    if (unlogged(0).findAny().isEmpty() && !log.hasOmitted()) {
      return Deadline.FOREVER;
    }
    timing.set(true);
    if (!logging && (log.hasOmitted() || unlogged(LOG_AFTER_NANOS).findAny().isPresent())) {
      logging = true;
      try {
        helpers.execute(this::logOnHelper);
      } catch (OutOfMemoryError noThread) {
        logging = false; // The next look tries again.
      }
    }
    return LOOK_NANOS;
  }

  /**
   * For an executor whose workers are ending. Later failures are only logged, and at once. As a
   * rule they are echoes of the interrupts that stop a device.
   */
  public void seal() {
    sealed = true;
  }

  /** Call this after {@link #seal}, since no worker keeps the time then, and the JVM may exit. */
  public void logAll() {
    logOlderThan(0);
  }

  /** Logs every uncollected failure and then the loss, if any, and throws the first of them. */
  public void throwUncollected(@Nullable Failure loss) {
    List<RuntimeException> uncollected = new ArrayList<>();
    while (!entries.isEmpty()) {
      pollOldest()
          .flatMap(oldest -> report(oldest.failure, oldest.name))
          .ifPresent(uncollected::add);
    }
    if (loss != null) {
      report(loss, loss.origin()).ifPresent(uncollected::add);
    }
    log.logOmitted();
    throwFirst(uncollected);
  }

  /** The same for one queue: the failures that began in it, and the one that it ended with. */
  @SuppressWarnings("ReferenceEquality")
  public void throwUncollected(Object queue, String name, @Nullable Failure last) {
    Stream<Entry> own = entries.values().stream().filter(e -> e.queue == queue);
    List<RuntimeException> uncollected =
        Stream.concat(
                own, Stream.ofNullable(last).map(failure -> new Entry(queue, name, failure, 0)))
            .flatMap(entry -> report(entry.failure, entry.name).stream())
            .toList();
    if (log.hasOmitted()) {
      startTiming();
    }
    throwFirst(uncollected);
  }

  /** Returns the first, with the others suppressed, or null if there is none. */
  public static <X extends RuntimeException> @Nullable X firstOf(List<X> thrown) {
    if (thrown.isEmpty()) {
      return null;
    }
    thrown.stream().skip(1).forEach(thrown.get(0)::addSuppressed);
    return thrown.get(0);
  }

  private static void throwFirst(List<RuntimeException> thrown) {
    RuntimeException first = firstOf(thrown);
    if (first != null) {
      throw first;
    }
  }

  /** Collects a failure and logs it, unless somebody has collected it already. */
  private Optional<RuntimeException> report(Failure failure, String queue) {
    if (failure.fault().isClaimed()) {
      return Optional.empty();
    }
    failure.fault().dismiss();
    log.log(failure, queue);
    return Optional.of(failure.toException(queue, exceptions));
  }

  private void startTiming() {
    if (!timing.get() && !timing.getAndSet(true)) {
      wakeTimer.run();
    }
  }

  private void logOnHelper() {
    try {
      logOlderThan(LOG_AFTER_NANOS);
    } finally {
      logging = false;
    }
  }

  private void logOlderThan(long ageNanos) {
    unlogged(ageNanos).forEach(this::logIfUncollected);
    log.logOmitted();
  }

  private Stream<Entry> unlogged(long ageNanos) {
    return entries.values().stream()
        .filter(entry -> !entry.failure.fault().isLogged())
        .filter(entry -> clock.getAsLong() - entry.filedAt >= ageNanos);
  }

  private void logIfUncollected(Entry entry) {
    if (!entry.failure.fault().isClaimed()) {
      log.log(entry.failure, entry.name);
    }
  }

  private Optional<Entry> pollOldest() {
    return Optional.ofNullable(entries.pollFirstEntry()).map(Map.Entry::getValue);
  }

  /** A fault's place in one list. */
  record Filing(UnreportedFailures unreported, long serial) {
    void remove() {
      unreported.entries.remove(serial);
    }
  }

  private record Entry(Object queue, String name, Failure failure, long filedAt) {}
}
