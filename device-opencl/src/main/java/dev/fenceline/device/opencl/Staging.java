package dev.fenceline.device.opencl;

import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;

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

  /** How many reads are on their way to each array. An array is equal only to itself. */
  private final Map<Object, Integer> beingRead = new ConcurrentHashMap<>();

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
    issue.whenSucceeded(() -> target.copyFrom(address));
    beingRead.merge(target.array(), 1, Integer::sum);
    issue.whenReleased(
        () ->
            beingRead.computeIfPresent(
                target.array(), (array, reads) -> reads == 1 ? null : reads - 1));
    issue.endWith(issue.calls().read(issue.queue.handle, buffer, offset, target.size(), address));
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

  private void keep(PinnedBuffer block) {
    if (idleBytes.addAndGet(block.size()) <= MOST_KEPT) {
      idleOf(block.size()).add(block);
    } else {
      idleBytes.addAndGet(-block.size());
      block.close();
    }
  }

  private Deque<PinnedBuffer> idleOf(long size) {
    return idle.computeIfAbsent(size, key -> new ConcurrentLinkedDeque<>());
  }
}
