package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The pinned memory through which Java arrays move. Each transfer has a block, from when the driver
 * is given it until it has ended. Blocks have sizes that are powers of two, and up to 64 MiB of
 * them are kept for the next transfers. Any worker or poller may call any method.
 *
 * <p>The driver may be given the upload of an array before an earlier read has filled that array.
 * The upload then shares the read's block, which has the values by the time that it runs.
 */
final class Staging {
  private static final long SMALLEST_BLOCK = 4096;
  private static final long MOST_KEPT = 64 << 20;

  private final Context context;
  private final Map<Long, Deque<PinnedBuffer>> idle = new ConcurrentHashMap<>();
  private final AtomicLong idleBytes = new AtomicLong();

  /** The arrays that an unfinished read is going to fill. They are compared by identity. */
  private final Map<Object, Reads> beingRead = new ConcurrentHashMap<>();

  /** Raised by each worker as it issues a read. */
  private final AtomicLong reads = new AtomicLong();

  /** The reads of one array. Two hardware queues' pollers may find theirs in either order. */
  private static final class Reads {
    /** Changed inside the map's atomic updates. */
    int unreleased;

    /** Guarded by this. */
    private long latestCopied;

    /** The block of the last read that was issued, until that read has ended. Guarded by this. */
    private @Nullable Block pending;

    synchronized void onIssued(Block block) {
      pending = block;
    }

    synchronized void copyUnlessOutdated(long serial, HostArray target, Block block) {
      if (serial > latestCopied) {
        latestCopied = serial;
        target.copyFrom(block.address);
      }
      onEnded(block);
    }

    /** This comes before the read lets go of its block. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void onEnded(Block block) {
      if (pending == block) {
        pending = null;
      }
    }

    /** Returns null if the array has its values already. */
    synchronized @Nullable Block sharePending() {
      if (pending != null) {
        pending.users.incrementAndGet();
      }
      return pending;
    }
  }

  /**
   * Pinned memory that is in use.
   *
   * @param address where it begins
   * @param users how many transfers have it; the workers raise that, and the pollers lower it
   * @param free keeps or frees it
   */
  private record Block(long address, AtomicInteger users, Runnable free) {
    void release() {
      if (users.decrementAndGet() == 0) {
        free.run();
      }
    }
  }

  Staging(Context context) {
    this.context = context;
  }

  void write(IssuedCommand issued, HostArray source, long buffer, long offset) {
    Reads earlier = beingRead.get(source.array());
    Block ofRead = earlier == null ? null : earlier.sharePending();
    Block block = ofRead != null ? ofRead : takeBlock(source.size());
    issued.whenReleased(block::release);
    if (ofRead == null) {
      source.copyTo(block.address);
    }
    issued.endWith(
        issued.calls().write(issued.queue.handle, buffer, offset, source.size(), block.address));
  }

  void read(IssuedCommand issued, HostArray target, long buffer, long offset) {
    Block block = takeBlock(target.size());
    long serial = reads.incrementAndGet();
    Reads own = requireNonNull(countReads(target, 1));
    issued.whenReleased(
        () -> {
          own.onEnded(block);
          countReads(target, -1);
          block.release();
        });
    issued.whenSucceeded(() -> own.copyUnlessOutdated(serial, target, block));
    issued.endWith(
        issued.calls().read(issued.queue.handle, buffer, offset, target.size(), block.address));
    own.onIssued(block);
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

  private Block takeBlock(long bytes) {
    long rounded = Long.highestOneBit(2 * Math.max(bytes, SMALLEST_BLOCK) - 1);
    long size =
        rounded > Math.min(MOST_KEPT, context.device.limits.largestBuffer()) ? bytes : rounded;
    PinnedBuffer kept = size == rounded ? idleOf(size).pollLast() : null;
    if (kept != null) {
      idleBytes.addAndGet(-size);
    }
    PinnedBuffer block =
        kept != null ? kept : context.use(() -> PinnedBuffer.allocate(context, size));
    return new Block(
        block.addressOf(0, bytes),
        new AtomicInteger(1),
        size == rounded ? () -> keep(block) : block::close);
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
