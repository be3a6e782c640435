package dev.fenceline.executor.failure;

import dev.fenceline.executor.CommandFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An executor's failures that nobody has collected yet, for {@code close} to report. */
public final class Ledger {
  /** Beyond this many, the oldest is logged and leaves. */
  public static final int LIMIT = 1024;

  // Updated by any thread that files or collects a failure.
  private final ConcurrentSkipListMap<Long, Entry> entries = new ConcurrentSkipListMap<>();
  private final AtomicLong serials = new AtomicLong();

  /** Set by the thread that aborts the executor or loses its device. */
  private volatile boolean sealed;

  /** Any thread. Lock-free unless it has to log. A fault is kept once. */
  public void file(Object queue, String name, Failure failure) {
    Fault fault = failure.fault();
    if (sealed && fault.kind != Mishap.UNRESCUED) {
      if (!failure.inherited()) {
        Log.warn("something failed after its executor stopped", failure.toException(name));
      }
      return;
    }
    Filing filing = new Filing(this, serials.getAndIncrement());
    if (fault.isCollected() || !fault.tryFile(filing)) {
      return;
    }
    entries.put(filing.serial, new Entry(queue, name, failure));
    if (fault.isCollected()) {
      filing.remove();
    }
    if (entries.size() > LIMIT) {
      reportOldest();
    }
  }

  /**
   * From now on failures of commands are only logged: they are echoes of the interrupts that stop a
   * device.
   */
  public void seal() {
    sealed = true;
  }

  /** Logs every uncollected failure and then the loss, if any, and throws the first of them. */
  public void throwUncollected(@Nullable Failure loss) {
    List<CommandFailedException> uncollected = new ArrayList<>();
    while (!entries.isEmpty()) {
      reportOldest().ifPresent(uncollected::add);
    }
    if (loss != null) {
      report(loss, loss.origin()).ifPresent(uncollected::add);
    }
    throwFirst(uncollected);
  }

  /** The same for one queue: the failures that began in it, and the one that it ended with. */
  @SuppressWarnings("ReferenceEquality")
  public void throwUncollected(Object queue, String name, @Nullable Failure last) {
    Stream<Failure> own =
        entries.values().stream().filter(e -> e.queue == queue).map(Entry::failure);
    throwFirst(
        Stream.concat(own, Stream.ofNullable(last))
            .flatMap(failure -> report(failure, name).stream())
            .toList());
  }

  /** Collects and logs a failure, unless somebody has collected it already. */
  private static Optional<CommandFailedException> report(Failure failure, String queue) {
    if (failure.fault().isCollected()) {
      return Optional.empty();
    }
    failure.fault().dismiss();
    CommandFailedException exception = failure.toException(queue);
    Log.warn("nobody collected this failure", exception);
    return Optional.of(exception);
  }

  /** Throws the first, if there is one, with the others suppressed. */
  public static void throwFirst(List<CommandFailedException> exceptions) {
    if (!exceptions.isEmpty()) {
      exceptions.stream().skip(1).forEach(exceptions.get(0)::addSuppressed);
      throw exceptions.get(0);
    }
  }

  private Optional<CommandFailedException> reportOldest() {
    return Optional.ofNullable(entries.pollFirstEntry())
        .map(Map.Entry::getValue)
        .flatMap(oldest -> report(oldest.failure, oldest.name));
  }

  /** A fault's place in one ledger. */
  record Filing(Ledger ledger, long serial) {
    void remove() {
      ledger.entries.remove(serial);
    }
  }

  private record Entry(Object queue, String name, Failure failure) {}
}
