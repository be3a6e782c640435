package dev.fenceline.executor.runtime;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Device;
import dev.fenceline.executor.dispatch.FastForward;
import dev.fenceline.executor.dispatch.Feed;
import dev.fenceline.executor.dispatch.Lane;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.queue.QueueControl;
import dev.fenceline.executor.state.Placement;
import dev.fenceline.executor.state.QueueSettings;
import dev.fenceline.executor.state.QueueSettings.Mode;
import dev.fenceline.executor.state.QueueState;
import dev.fenceline.executor.thread.FutureCompleter;
import dev.fenceline.executor.trace.Origin;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's unfinished queues, and where they run. Opening takes a lock. Leaving happens on a
 * completing thread, and takes none.
 */
final class Registry<C> {
  private final Device<C> device;
  private final @Nullable Custodian<C> custodian;
  private final Settings common;
  private final FutureCompleter futures;
  private final @Nullable Origin traced;
  private final BiConsumer<QueueState<?>, Failure> file;
  private final List<Tenants<C>> tenants;
  private final ConcurrentSkipListMap<Long, QueueControl<C>> queues = new ConcurrentSkipListMap<>();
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
    this.tenants = Stream.generate(Tenants<C>::new).limit(hardwareQueues).toList();
  }

  QueueControl<C> open(QueueSettings settings, List<Lane<C>> lanes, FastForward<C> time) {
    lock.lock();
    try {
      if (sealed || (closed && !settings.is(Mode.RESCUE))) {
        throw new IllegalStateException("the executor is closed: make a new one for more work");
      }
      Placement placement =
          new Placement(
              device, place(settings), settings.exclusive(), time.isNeeded() ? time : null);
      Tenants<C> neighbours = tenants.get(placement.hardwareQueue());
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
      Lane<C> lane = lanes.get(placement.hardwareQueue());
      Long key = serial++; // One box for both maps.
      Runnable onFinished =
          () -> {
            queues.remove(key);
            neighbours.remove(key);
          };
      QueueControl<C> queue = new QueueControl<>(state, new Feed<>(state, lane, onFinished));
      neighbours.add(key, state);

      queues.put(key, queue);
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
    return List.copyOf(queues.values());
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
    QueueState<C> obstacle = tenants.get(index).obstacleTo(settings.exclusive());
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
    for (int i = 0; i < tenants.size(); i++) {
      if (tenants.get(i).obstacleTo(settings.exclusive()) == null
          && (best < 0 || tenants.get(i).count() < tenants.get(best).count())) {
        best = i;
      }
    }
    if (best < 0) {
      throw new IllegalStateException(
          ("none of the %d hardware queues is free for queue %s, since an exclusive queue shares"
                  + " with no other: close a queue, or use a device with more")
              .formatted(tenants.size(), Text.quote(settings.name())));
    }
    return best;
  }
}
