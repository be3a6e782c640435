package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Padded;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * For each thread that adds to a shared queue, where its last slot went. A failure that skips that
 * slot is owed to the thread, even if another resets the queue first. Each thread sees only its
 * own.
 */
public final class LastAdds {
  private final ThreadLocal<Last> ofThread = ThreadLocal.withInitial(Last::new);

  private final Counter settled;

  LastAdds(Counter settled) {
    this.settled = settled;
  }

  Last ofCurrentThread() {
    return ofThread.get();
  }

  void note(Epoch epoch, long start, long end) {
    Last last = ofThread.get();
    last.outcome = epoch.outcome();
    last.sources = epoch.sources;
    last.extend(start, end);
  }

  /** Where the last unbroken run of this thread's slots begins, or -1. */
  public long start() {
    return ofThread.get().start;
  }

  /** The position after this thread's last slot, or -1. */
  public long end() {
    return ofThread.get().end;
  }

  /**
   * The failure that this thread has not been told of, if any. Until its slots have settled, even a
   * later one counts, since it may yet move ahead of them.
   */
  @Nullable Failure owed() {
    Last last = ofThread.get();
    if (last.failure() == null) {
      return null;
    }
    boolean isFinal = settled.get() >= last.end;
    Failure failure = requireNonNull(last.failure());
    return isFinal && failure.position() >= last.end ? null : failure;
  }

  /** Those of the epoch of this thread's last slot. Call it only if a failure is owed. */
  WaitSources sources() {
    return requireNonNull(ofThread.get().sources);
  }

  void markTold(Failure told) {
    Failure owed = ofThread.get().failure();
    if (owed != null && owed.fault() == told.fault()) {
      forget();
    }
  }

  public void forget() {
    Last last = ofThread.get();
    last.outcome = null;
    last.sources = null;
  }

  /**
   * It holds no epoch, through which a pool's thread would keep the queue for ever. Its thread
   * writes it at every enqueue, so it has a cache line to itself.
   */
  public static final class Last extends Padded {
    private long start = -1;
    private long end = -1;
    long after1, after2, after3, after4, after5, after6, after7;
    private @Nullable Supplier<@Nullable Failure> outcome;
    private @Nullable WaitSources sources;

    /** Whether the last slot went to this epoch. False also once that has been forgotten. */
    public boolean isIn(Epoch epoch) {
      return sources == epoch.sources;
    }

    /** Notes further slots in the same epoch. */
    public void extend(long from, long to) {
      start = end == from ? start : from;
      end = to;
    }

    @Nullable Failure failure() {
      return outcome == null ? null : outcome.get();
    }
  }
}
