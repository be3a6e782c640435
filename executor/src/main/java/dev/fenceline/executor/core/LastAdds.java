package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.Padded;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * For each thread that adds to a shared queue, where its last slot went. A failure that skips that
 * slot is owed to the thread, even if another resets the queue first. Each thread sees only its
 * own.
 *
 * <p>An epoch can lead back to its queue, through a wait's source or a failure's cause. So the
 * queue keeps each thread's epoch, and the thread refers to it weakly. Otherwise a pool's thread
 * would keep the queue for ever.
 */
public final class LastAdds {
  private static final long NO_EPOCH = -1;

  private final ThreadLocal<Last> ofThread = ThreadLocal.withInitial(this::register);

  /** Each thread adds its own, and removes some of those whose threads have ended. */
  private final Queue<EpochHolder> holders = new ConcurrentLinkedQueue<>();

  private final Counter settled;

  LastAdds(Counter settled) {
    this.settled = settled;
  }

  public Last ofCurrentThread() {
    return ofThread.get();
  }

  /** It allocates nothing for a thread that has asked what it is {@link #owed}. */
  Last note(Epoch epoch, long start, long end) {
    Last last = ofThread.get();
    if (!last.isIn(epoch)) {
      last.epochNumber = epoch.number;
      holderOf(last).epoch = epoch;
    }
    last.extend(start, end);
    return last;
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
    Epoch epoch = holderOf(last).epoch;
    if (epoch == null || !epoch.hasFailed()) {
      return null;
    }
    boolean isFinal = settled.get() >= last.end;
    Failure failure = requireNonNull(epoch.failure());
    return isFinal && failure.position() >= last.end ? null : failure;
  }

  /** Those of the epoch of this thread's last slot. Call it only if a failure is owed. */
  WaitSources sources() {
    return requireNonNull(holderOf(ofThread.get()).epoch).sources;
  }

  void markTold(Failure told) {
    Epoch epoch = holderOf(ofThread.get()).epoch;
    Failure owed = epoch == null ? null : epoch.failure();
    if (owed != null && owed.fault() == told.fault()) {
      forget();
    }
  }

  public void forget() {
    Last last = ofThread.get();
    last.epochNumber = NO_EPOCH;
    holderOf(last).epoch = null;
  }

  private EpochHolder holderOf(Last last) {
    try {
      return requireNonNull(requireNonNull(last.holder).get());
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Looks at two older holders for each new one, so their number follows that of live threads. */
  private Last register() {
    for (int i = 0; i < 2; i++) {
      EpochHolder first = holders.peek();
      if (first == null) {
        break;
      }
      if (first.isInUse()) {
        holders.add(first); // Before it is removed, since this may run out of memory.
      }
      holders.remove(first);
    }
    Last last = new Last();
    EpochHolder holder = new EpochHolder(last);
    last.holder = new WeakReference<>(holder);
    holders.add(holder);
    return last;
  }

  /** Its thread writes it at every enqueue, so it has a cache line to itself. */
  public static final class Last extends Padded {
    private long start = -1;
    private long end = -1;
    private long epochNumber = NO_EPOCH;
    long after1, after2, after3, after4, after5, after6, after7;
    private final Thread thread = Thread.currentThread();
    private @Nullable WeakReference<EpochHolder> holder;

    /** Whether the last slot went to this epoch. False also once that has been forgotten. */
    public boolean isIn(Epoch epoch) {
      return epochNumber == epoch.number;
    }

    /** Any thread: whether this is its own, and has not been forgotten. */
    boolean isCurrent() {
      return thread == Thread.currentThread() && epochNumber != NO_EPOCH;
    }

    /** Notes further slots in the same epoch. */
    public void extend(long from, long to) {
      start = end == from ? start : from;
      end = to;
    }
  }

  private static final class EpochHolder extends WeakReference<Last> {
    /** Its thread's own. */
    @Nullable Epoch epoch;

    EpochHolder(Last last) {
      super(last);
    }

    boolean isInUse() {
      Last last = get();
      return last != null && last.thread.isAlive();
    }
  }
}
