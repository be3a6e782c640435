package dev.fenceline.device.opencl;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * One {@code cl_command_queue} as a hardware queue. Any driver call that enqueues may block, so two
 * threads serve it: a worker offers and flushes, and a poller finds what has ended.
 *
 * <p>An offer gives the driver each command with an event, and asks for a callback on the last. The
 * callback notes a failure and wakes the poller, which reads the statuses in order. So callbacks
 * may come early, late or in any order. A timer finds what never calls back, as a failure does not
 * on PoCL 3.1.
 */
final class CommandQueue implements HardwareQueue<ClCommand> {
  private record FailedEvent(long event, int status) {}

  /** Longer than a kernel tick: a timeout that falls before the next makes each park dearer. */
  private static final long POLL_NANOS = 10_000_000;

  final Context context;
  final QueueCalls calls;
  final int index;
  final long handle;
  final boolean isProfiled;
  private final CommandQueues siblings;
  private final QueueCalls.Alarm alarm;

  /** By sequence. The worker adds, the poller removes, and other workers look for signals. */
  private final ConcurrentSkipListMap<Long, IssuedBatch> issuedBatches =
      new ConcurrentSkipListMap<>();

  /** Stored by a driver's callback before it wakes the poller, which loads it with each status. */
  private volatile @Nullable FailedEvent calledBack;

  // Each is written by the thread that is inside such a call. Others only compare them with
  // themselves, and need no ordering.
  private @Nullable Thread offering;
  private @Nullable Thread polling;

  CommandQueue(Context context, int index, CommandQueues siblings, Host host) {
    this.context = context;
    this.calls = context.newCalls.get();
    this.index = index;
    this.handle = context.queues.get(index).handle();
    this.isProfiled = context.queues.get(index).isProfiled();
    this.siblings = siblings;
    this.alarm =
        calls.newAlarm(
            (event, status) -> {
              if (status < QueueCalls.COMPLETE) {
                calledBack = new FailedEvent(event, status);
              }
              host.wake(index);
            });
  }

  /**
   * The software queues' windows and capacities bound what is in flight. So this refuses only a
   * wait for a failure, which PoCL would never end: the source's next poll loses the device.
   */
  @Override
  public boolean offer(Batch<ClCommand> batch) {
    siblings.enter();
    offering = Thread.currentThread();
    BatchEndEvent source = holdSource(batch.awaited());
    try {
      if (source != null && statusOf(source.event) < QueueCalls.COMPLETE) {
        return false;
      }
      IssuedBatch issuedBatch = new IssuedBatch(this, batch);
      // This comes first, so that a close finds it whatever is thrown.
      issuedBatches.put(batch.sequence(), issuedBatch);
      issuedBatch.issueAll(source);
      if (issuedBatch.end != null) {
        alarm.setOn(issuedBatch.end.event);
      }
      issuedBatch.isIssued = true;
      return true;
    } finally {
      if (source != null) {
        source.lifetime.drop();
      }
      offering = null;
      siblings.leave();
    }
  }

  @Override
  public void flush() {
    siblings.enter();
    try {
      calls.flush(handle);
    } finally {
      siblings.leave();
    }
  }

  @Override
  public long poll() {
    if (issuedBatches.isEmpty()) {
      return NEVER;
    }
    siblings.enter();
    polling = Thread.currentThread();
    try {
      for (IssuedBatch issuedBatch : issuedBatches.values()) {
        if (!issuedBatch.isIssued || !issuedBatch.tryFinish()) {
          return POLL_NANOS;
        }
        issuedBatches.pollFirstEntry();
        close(issuedBatch.end);
        issuedBatch.batch.completed();
      }
      return NEVER;
    } finally {
      polling = null;
      siblings.leave();
    }
  }

  /**
   * Any thread: an event's status. A query alone will not do for an event that has ended. OpenCL
   * makes only a wait a synchronization point, after which the host and other command queues see
   * the command's writes. And Intel's CPU runtime answers a query about a failed command with
   * success.
   */
  int statusOf(long event) {
    int status = calls.status(event);
    if (status != QueueCalls.COMPLETE) {
      return status;
    }
    status = calls.waitFor(event);
    if (status == QueueCalls.WAIT_FAILED) {
      alarm.setOn(event); // Only a batch's last event has a callback so far.
    }
    FailedEvent failed = calledBack; // It names the error, which a wait does not.
    return failed != null && (failed.event == event || status == QueueCalls.WAIT_FAILED)
        ? failed.status
        : status;
  }

  /** Any thread: whether it is inside a command or an error handler of this hardware queue. */
  boolean isServedByThisThread() {
    return offering == Thread.currentThread() || polling == Thread.currentThread();
  }

  /** Holds the event that ends all up to a signal's batch, unless a poller has waited for that. */
  private @Nullable BatchEndEvent holdSource(@Nullable Signal signal) {
    if (signal == null) {
      return null;
    }
    CommandQueue source = siblings.all.get(signal.hardwareQueue());
    for (IssuedBatch issuedBatch :
        source.issuedBatches.headMap(signal.sequence(), true).descendingMap().values()) {
      if (issuedBatch.end != null) {
        return issuedBatch.end.lifetime.tryHold() ? issuedBatch.end : null;
      }
    }
    return null;
  }

  /**
   * Once no call is under way: stops all watching, and returns the commands that the driver may
   * have.
   */
  List<IssuedCommand> retire() {
    alarm.close();
    List<IssuedCommand> left = new ArrayList<>();
    for (IssuedBatch issuedBatch : issuedBatches.values()) {
      left.addAll(issuedBatch.commands);
      close(issuedBatch.end);
    }
    issuedBatches.clear();

    return left;
  }

  private static void close(@Nullable BatchEndEvent endEvent) {
    if (endEvent != null) {
      endEvent.lifetime.close();
    }
  }
}
