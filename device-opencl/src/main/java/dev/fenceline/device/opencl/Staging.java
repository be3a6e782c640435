package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The pinned memory through which Java arrays move. Each transfer has a block to itself, from when
 * the driver is given it until it has ended. Blocks have sizes that are powers of two, and up to 64
 * MiB of them are kept for the next transfers. Any worker or poller may call any method.
 */
final class Staging {
  private static final long SMALLEST_BLOCK = 4096;
  private static final long MOST_KEPT = 64 << 20;

  private final Context context;
  private final Map<Long, Deque<PinnedBuffer>> idle = new ConcurrentHashMap<>();
  private final AtomicLong idleBytes = new AtomicLong();

  /** The arrays that reads are on their way to. An array is equal only to itself. */
  private final Map<Object, Reads> beingRead = new ConcurrentHashMap<>();

  /** Raised by each worker as it issues a read. */
  private final AtomicLong reads = new AtomicLong();

  /** The reads of one array. Two hardware queues' pollers may find theirs in either order. */
  private static final class Reads {
    /** Changed inside the map's atomic updates. */
    int unreleased;

    /** Guarded by this. */
    private long latestCopied;

    synchronized void copyUnlessOutdated(long serial, HostArray target, long address) {
      if (serial > latestCopied) {
        latestCopied = serial;
        target.copyFrom(address);
      }
    }
  }

  Staging(Context context) {
    this.context = context;
  }

  void write(Issue issue, HostArray source, long buffer, long offset) {
    if (beingRead.containsKey(source.array())) {
      throw new IllegalStateException(
          "an earlier readArray has not yet filled the array that this is to upload: use copyTo, or put a callback between the two");
    }
    long address = takeBlockFor(issue, source.size());
    source.copyTo(address);
    issue.endWith(issue.calls().write(issue.queue.handle, buffer, offset, source.size(), address));
  }

  void read(Issue issue, HostArray target, long buffer, long offset) {
    long address = takeBlockFor(issue, target.size());
    long serial = reads.incrementAndGet();
    Reads own = requireNonNull(countReads(target, 1));
    issue.whenReleased(() -> countReads(target, -1));
    issue.whenSucceeded(() -> own.copyUnlessOutdated(serial, target, address));
    issue.endWith(issue.calls().read(issue.queue.handle, buffer, offset, target.size(), address));
  }

  private @Nullable Reads countReads(HostArray target, int change) {
    return beingRead.compute(
        target.array(),
        (array, known) -> {
          Reads own = known != null ? known : new Reads();
          own.unreleased += change;
          return own.unreleased == 0 ? null : own;
        });
  }

  /** Returns the block's address. */
  private long takeBlockFor(Issue issue, long bytes) {
    long rounded = Long.highestOneBit(2 * Math.max(bytes, SMALLEST_BLOCK) - 1);
    long size =
        rounded > Math.min(MOST_KEPT, context.device.limits.largestBuffer()) ? bytes : rounded;
    PinnedBuffer kept = size == rounded ? idleOf(size).pollLast() : null;
    if (kept != null) {
      idleBytes.addAndGet(-size);
    }
    PinnedBuffer block =
        kept != null ? kept : context.use(() -> PinnedBuffer.allocate(context, size));
    issue.whenReleased(size == rounded ? () -> keep(block) : block::close);
    return block.addressOf(0, bytes);
  }

  /** Blocks of other sizes make room first, since this size is the one in use. */
  @SuppressWarnings("ReferenceEquality")
  private void keep(PinnedBuffer block) {
    Deque<PinnedBuffer> own = idleOf(block.size());
    own.add(block);
    if (idleBytes.addAndGet(block.size()) > MOST_KEPT) {
      idle.values().stream().filter(other -> other != own).forEach(this::freeWhileTooMany);
      freeWhileTooMany(own);
    }
  }

  private void freeWhileTooMany(Deque<PinnedBuffer> blocks) {
    while (idleBytes.get() > MOST_KEPT) {
      PinnedBuffer oldest = blocks.pollFirst();
      if (oldest == null) {
        return;
      }
      idleBytes.addAndGet(-oldest.size());
      oldest.close();
    }
  }

  private Deque<PinnedBuffer> idleOf(long size) {
    return idle.computeIfAbsent(size, key -> new ConcurrentLinkedDeque<>());
  }
}
