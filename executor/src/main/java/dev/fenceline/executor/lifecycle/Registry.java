package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Device;
import dev.fenceline.executor.core.FastForward;
import dev.fenceline.executor.core.HardwareQueueScheduler;
import dev.fenceline.executor.core.ScheduledQueue;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.Placement;
import dev.fenceline.executor.core.QueueSettings;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.trace.Origin;
import dev.fenceline.queues.Text;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's unfinished queues, and where they run. Opening takes a lock. Leaving happens on a
 * completing thread, and takes none.
 *
 * <p>It holds each queue weakly, so that one which its user has dropped without a close can be
 * collected. The dispatcher keeps a queue reachable while that has work or a failure.
 */
final class Registry<C> {
  private final Device<C> device;
  private final @Nullable Custodian<C> custodian;
  private final Settings common;
  private final FutureCompleter futures;
  private final @Nullable Origin traced;
  private final BiConsumer<QueueState<?>, Failure> file;
  private final List<PlacedQueues<C>> placed;
  private final ConcurrentSkipListMap<Long, Entry> queues = new ConcurrentSkipListMap<>();
  private final ReferenceQueue<QueueControl<C>> dropped = new ReferenceQueue<>();
  private final ReentrantLock lock = new ReentrantLock();

  /** Guarded by the lock. */
  private long serial;

  /** Written under the lock. */
  private volatile boolean closed;

  /** Set by a closing thread, once no rescue is left that could be opening a queue. */
  private volatile boolean sealed;

  /** Written under the lock, and read by dispatchers. */
  private volatile boolean hadExclusive;

  Registry(
      Device<C> device,
      int hardwareQueues,
      Settings common,
      FutureCompleter futures,
      @Nullable Origin traced,
      BiConsumer<QueueState<?>, Failure> file) {
    this.device = device;
    this.custodian = device.custodian().orElse(null);
    this.common = common;
    this.futures = futures;
    this.traced = traced;
    this.file = file;
    this.placed = Stream.generate(PlacedQueues<C>::new).limit(hardwareQueues).toList();
  }

  QueueControl<C> open(
      QueueSettings settings, List<HardwareQueueScheduler<C>> schedulers, FastForward<C> time) {
    lock.lock();
    try {
      if (sealed || (closed && !settings.is(Mode.RESCUE))) {
        throw new IllegalStateException("the executor is closed: make a new one for more work");
      }
      forgetDropped();
      Placement placement =
          new Placement(
              device, place(settings), settings.exclusive(), time.isNeeded() ? time : null);

      QueueState<C> state =
          new QueueState<>(
              settings,
              placement,
              custodian,
              common.parker(),
              futures,
              common.firstPosition(),
              traced,
              file);
      HardwareQueueScheduler<C> scheduler = schedulers.get(placement.hardwareQueue());
      ScheduledQueue<C> scheduled = new ScheduledQueue<>(state, scheduler);
      QueueControl<C> queue = new QueueControl<>(state, scheduled);
      Entry entry = new Entry(queue, serial++, scheduler.openQueues);
      scheduled.register(queue, entry);
      scheduler.openQueues.incrementAndGet();
      placed.get(entry.hardwareQueue).add(entry.key, entry);
      queues.put(entry.key, entry);
      hadExclusive |= settings.exclusive();
      return queue;
    } finally {
      lock.unlock();
    }
  }

  /** Refuses further queues, except the rescue's, and returns the unfinished ones. */
  List<QueueControl<C>> close() {
    lock.lock();
    try {
      closed = true;
      return list();
    } finally {
      lock.unlock();
    }
  }

  /** Refuses the rescue's queues too. */
  void seal() {
    sealed = true;
  }

  /** In the order opened. */
  List<QueueControl<C>> list() {
    return queues.values().stream().flatMap(entry -> Stream.ofNullable(entry.get())).toList();
  }

  boolean isClosed() {
    return closed;
  }

  boolean hadExclusive() {
    return hadExclusive;
  }

  private int place(QueueSettings settings) {
    int index = settings.hardwareQueue();
    if (index == QueueSettings.ANY) {
      return leastUsed(settings);
    }
    QueueState<C> obstacle = placed.get(index).obstacleTo(settings.exclusive());
    if (obstacle != null) {
      throw new IllegalStateException(
          ("queue %s cannot share hardware queue %d with %s, since one of them is exclusive:"
                  + " choose another hardware queue, or close that queue first")
              .formatted(Text.quote(settings.name()), index, obstacle));
    }
    return index;
  }

  private int leastUsed(QueueSettings settings) {
    int best = -1;
    for (int i = 0; i < placed.size(); i++) {
      if (placed.get(i).obstacleTo(settings.exclusive()) == null
          && (best < 0 || placed.get(i).count() < placed.get(best).count())) {
        best = i;
      }
    }
    if (best < 0) {
      throw new IllegalStateException(
          ("none of the %d hardware queues is free for queue %s, since an exclusive queue shares"
                  + " with no other: close a queue, or use a device with more")
              .formatted(placed.size(), Text.quote(settings.name())));
    }
    return best;
  }

  private void forgetDropped() {
    for (Reference<?> entry = dropped.poll(); entry != null; entry = dropped.poll()) {
      ((Runnable) entry).run();
    }
  }

  private void remove(Entry entry) {
    queues.remove(entry.key);
    placed.get(entry.hardwareQueue).remove(entry.key);
    entry.openQueues.decrementAndGet();
  }

  /** Running it removes the queue, which has finished or been collected. */
  private final class Entry extends WeakReference<QueueControl<C>> implements Runnable {
    /** One box for both maps. */
    final Long key;

    final int hardwareQueue;
    final AtomicInteger openQueues;

    Entry(QueueControl<C> queue, long key, AtomicInteger openQueues) {
      super(queue, dropped);
      this.key = key;
      this.hardwareQueue = queue.state.placement.hardwareQueue();
      this.openQueues = openQueues;
    }

    @Override
    public void run() {
      clear();
      remove(this);
    }
  }
}
