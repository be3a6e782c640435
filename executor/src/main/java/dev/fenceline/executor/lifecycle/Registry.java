package dev.fenceline.executor.lifecycle;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Device;
import dev.fenceline.executor.core.Dispatcher;
import dev.fenceline.executor.core.FastForward;
import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.Placement;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueSettings;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.SharedJobs;
import dev.fenceline.executor.event.DrainLimit;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.trace.HardwareQueueMeter;
import dev.fenceline.executor.trace.Origin;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.Text;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor's unfinished queues, and where they run. Opening takes a lock. Leaving happens on a
 * completing thread, and takes none.
 *
 * <p>It holds each queue weakly, so that one which its user has dropped without a close can be
 * collected. The dispatcher keeps a queue reachable while that has work or a recent failure.
 */
final class Registry<C> {
  private final Device<C> device;
  private final @Nullable Custodian<C> custodian;
  private final Settings common;
  private final ExceptionFactory<?> exceptions;
  private final FutureCompleter futures;
  private final @Nullable Origin traced;
  private final BiConsumer<QueueState<?>, Failure> file;

  /** For each hardware queue, the last exclusive queue that it had. Guarded by the lock. */
  private final Map<Integer, Entry> exclusive = new HashMap<>();

  /** For each hardware queue that has had a queue. Guarded by the lock. */
  private final @Nullable Placement[] placements;

  /** That of the work that runs on any hardware queue. */
  final Placement anyPlacement;

  /**
   * Made for the first such work. Guarded by the lock, as is the allocator of its queues' rings.
   */
  private @Nullable SharedJobs<C> sharedJobs;

  private final SlotAllocator movingSlots = new SlotAllocator();

  /** Added to under the lock. */
  final Attachments<C> attachments = new Attachments<>();

  /** For each hardware queue, and for the work that moves. The list never changes. */
  private final List<HardwareQueueMeter> meters = new ArrayList<>();

  /** Raised by any thread that reads the totals. */
  private final AtomicLong mostAccepted = new AtomicLong();

  private final ConcurrentSkipListSet<Entry> queues = new ConcurrentSkipListSet<>();
  private final ReferenceQueue<QueueControl<C>> dropped = new ReferenceQueue<>();
  private final ReentrantLock lock = new ReentrantLock();

  /** Written under the lock. */
  private volatile long serial;

  /** Written under the lock. */
  private volatile boolean closed;

  /** Set by a closing thread, once no rescue is left that could be opening a queue. */
  private volatile boolean sealed;

  /** Written under the lock, and read by dispatchers. */
  private volatile boolean hadExclusive;

  Registry(
      Device<C> device,
      Settings common,
      ExceptionFactory<?> exceptions,
      FutureCompleter futures,
      @Nullable Origin traced,
      BiConsumer<QueueState<?>, Failure> file,
      @Nullable Consumer<Failure> failureListener) {
    this.device = device;
    this.custodian = device.custodian().orElse(null);
    this.placements = new Placement[device.queueCount()];
    this.common = common;
    this.exceptions = exceptions;
    this.futures = futures;
    this.traced = traced;
    this.file = file;
    for (int i = 0; i < placements.length; i++) {
      meters.add(new HardwareQueueMeter(failureListener, /* isShared= */ false));
    }
    this.anyPlacement =
        new Placement(
            device,
            QueueSettings.MOVING,
            null,
            new HardwareQueueMeter(failureListener, /* isShared= */ true));
    meters.add(anyPlacement.meter());
  }

  QueueControl<C> open(
      QueueSettings settings, List<Dispatcher<C>> dispatchers, FastForward<C> time) {
    lock.lock();
    try {
      requireOpen(settings.is(Mode.RESCUE));
      return add(settings, place(settings, dispatchers), null, file, dispatchers, time);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Returns null if another queue than the parent has that hardware queue exclusively. A parent
   * that is not exclusive leaves a thread for a child that moves.
   */
  @Nullable QueueControl<C> tryOpenChild(
      QueueSettings settings,
      QueueState<C> parent,
      BiConsumer<QueueState<?>, Failure> onFailure,
      List<Dispatcher<C>> dispatchers,
      FastForward<C> time) {
    lock.lock();
    try {
      forgetDropped();
      int index = settings.hardwareQueue();
      Entry last = index == parent.placement.hardwareQueue() ? null : exclusive.get(index);
      return last != null && last.unfinished() != null
          ? null
          : add(settings, index, parent, onFailure, dispatchers, time);
    } finally {
      lock.unlock();
    }
  }

  /** The first call has the device's threads begin to look for shared jobs. */
  SharedJobs<C> sharedJobs(List<Dispatcher<C>> dispatchers) {
    lock.lock();
    try {
      if (sharedJobs == null) {
        sharedJobs = new SharedJobs<>(dispatchers);
      }
      return sharedJobs;
    } finally {
      lock.unlock();
    }
  }

  void attach(Attachments<C>.Entry entry, AttachedWork<C> work, List<Dispatcher<C>> dispatchers) {
    lock.lock();
    try {
      requireOpen(/* isForARescue= */ false);
      requireAThreadFor(work.toString(), dispatchers);
      if (futures.drainLimit() != null) {
        work.beginDraining();
      }
      attachments.add(entry);
      long next = serial + 1;
      serial = next;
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

  /** From now on only the executor's own work may open a queue, or add to one. */
  DrainLimit beginDraining(Deadline deadline) {
    lock.lock();
    try {
      DrainLimit limit = futures.beginDraining(deadline);
      list().forEach(queue -> queue.state.beginDraining());
      attachments.list().forEach(AttachedWork::beginDraining);
      return limit;
    } finally {
      lock.unlock();
    }
  }

  /**
   * How many queues have been opened, and pieces of work attached. Each is listed before it counts.
   */
  long opened() {
    return serial;
  }

  /** Refuses the rescue's queues too. */
  void seal() {
    sealed = true;
  }

  /** The users' queues, in the order opened. */
  List<QueueControl<C>> list() {
    return list(/* withChildren= */ false);
  }

  /** Each child comes after its parent. */
  List<QueueControl<C>> listWithChildren() {
    return list(/* withChildren= */ true);
  }

  private List<QueueControl<C>> list(boolean withChildren) {
    List<QueueControl<C>> found = new ArrayList<>();
    for (Entry entry : queues) {
      QueueControl<C> queue = entry.get();
      if (queue != null && (withChildren || !queue.state.settings.is(Mode.CHILD))) {
        found.add(queue);
      }
    }
    return found;
  }

  /** The queues, and then the sequences of the attached work. */
  List<Monitored> listMonitored() {
    List<Monitored> found = new ArrayList<>(list());
    for (AttachedWork<C> work : attachments.list()) {
      found.addAll(work.list());
    }
    return found;
  }

  /** Whether attached work has yet to settle. */
  boolean hasAttachedPending() {
    for (AttachedWork<C> work : attachments.list()) {
      if (work.pending() > 0) {
        return true;
      }
    }
    return false;
  }

  Sums sums() {
    return Sums.of(meters, listWithChildren(), attachments.list(), mostAccepted);
  }

  boolean isDraining() {
    return futures.drainLimit() != null && !closed;
  }

  boolean takesWork() {
    return !closed && futures.drainLimit() == null;
  }

  boolean hadExclusive() {
    return hadExclusive;
  }

  private QueueControl<C> add(
      QueueSettings settings,
      int index,
      @Nullable QueueState<C> parent,
      BiConsumer<QueueState<?>, Failure> onFailure,
      List<Dispatcher<C>> dispatchers,
      FastForward<C> time) {
    boolean isMoving = index == QueueSettings.MOVING;
    Placement placement = isMoving ? anyPlacement : placements[index];
    if (placement == null) {
      placement = new Placement(device, index, time.isNeeded() ? time : null, meters.get(index));
      placements[index] = placement;
    }
    Dispatcher<C> dispatcher =
        isMoving ? sharedJobs(dispatchers).newMovingRunner() : dispatchers.get(index);
    QueueState<C> state =
        new QueueState<>(
            settings,
            placement,
            isMoving ? movingSlots : dispatcher.slotAllocator,
            parent == null ? custodian : null,
            common.parker(),
            exceptions,
            futures,
            common.firstPosition(),
            traced,
            onFailure);
    QueueControl<C> queue = new QueueControl<>(state, dispatcher);
    Entry entry =
        parent == null
            ? new Entry(queue, serial, dispatcher)
            : new ChildEntry(queue, serial, dispatcher, parent);
    queue.whenFinished(entry);
    dispatcher.onQueueOpened(entry.isBesideItsParent());
    if (futures.drainLimit() != null && parent == null) {
      state.beginDraining();
    }
    queues.add(entry);
    serial = entry.key + 1;
    if (settings.exclusive()) {
      exclusive.put(entry.hardwareQueue, entry);
      hadExclusive = true;
      if (dispatcher instanceof HostRunner<C> runner) {
        runner.reserveWhile(() -> entry.unfinished() != null);
        if (sharedJobs != null) {
          wakeFreeThreads(dispatchers);
        }
      }
    }
    return queue;
  }

  private void requireOpen(boolean isForARescue) {
    if (sealed || (closed && !isForARescue)) {
      throw new IllegalStateException("the executor is closed: make a new one for more work");
    }
    if (futures.drainLimit() != null && !futures.isCalledFromInside()) {
      throw new IllegalStateException(
          "the executor is draining, and opens queues only for its own work: use another");
    }
    forgetDropped();
  }

  private int place(QueueSettings settings, List<Dispatcher<C>> dispatchers) {
    if (settings.hardwareQueue() == QueueSettings.MOVING) {
      String queue = "queue " + Text.quote(settings.name());
      if (settings.exclusive()) {
        throw new IllegalStateException(
            queue + " cannot both be exclusive and run on any hardware queue: drop one of the two");
      }
      requireAThreadFor(queue, dispatchers);
      return QueueSettings.MOVING;
    }
    int index = pin(settings, dispatchers);
    if (settings.exclusive()
        && sharedJobs != null
        && unreserved(dispatchers).count() == 1
        && hasMovingWork()) {
      throw new IllegalStateException(
          ("queue %s cannot be exclusive, since hardware queue %d is the last one left for moving queues"
                  + " and keyed executors: close those first, or use a device with more")
              .formatted(Text.quote(settings.name()), index));
    }
    return index;
  }

  private void requireAThreadFor(String work, List<Dispatcher<C>> dispatchers) {
    if (hadExclusive && wakeFreeThreads(dispatchers) == 0) {
      throw new IllegalStateException(
          "%s has no thread to run on, since each of the %d hardware queues has an exclusive queue: close one, or use a device with more"
              .formatted(work, dispatchers.size()));
    }
  }

  /**
   * Returns how many there are. One whose exclusive queue has just been collected does not yet know
   * that it may take shared jobs.
   */
  private int wakeFreeThreads(List<Dispatcher<C>> dispatchers) {
    List<Dispatcher<C>> free = unreserved(dispatchers).toList();
    free.forEach(Dispatcher::wake);
    return free.size();
  }

  private Stream<Dispatcher<C>> unreserved(List<Dispatcher<C>> dispatchers) {
    return dispatchers.stream().filter(each -> !((HostRunner<C>) each).isReserved());
  }

  private boolean hasMovingWork() {
    return queues.stream()
            .anyMatch(
                entry -> entry.hardwareQueue == QueueSettings.MOVING && entry.unfinished() != null)
        || attachments.list().stream().anyMatch(work -> work.isOpen() || work.pending() > 0);
  }

  private int pin(QueueSettings settings, List<Dispatcher<C>> dispatchers) {
    int index = settings.hardwareQueue();
    if (index == QueueSettings.LEAST_USED) {
      return leastUsed(settings, dispatchers);
    }
    QueueState<C> obstacle = obstacleTo(settings, index, dispatchers.get(index).openQueues());
    if (obstacle != null) {
      throw new IllegalStateException(
          ("queue %s cannot share hardware queue %d with %s, since one of them is exclusive:"
                  + " choose another hardware queue, or close that queue first")
              .formatted(Text.quote(settings.name()), index, obstacle));
    }
    return index;
  }

  private int leastUsed(QueueSettings settings, List<Dispatcher<C>> dispatchers) {
    int best = -1;
    int fewest = Integer.MAX_VALUE;
    for (int i = 0; i < dispatchers.size(); i++) {
      int open = dispatchers.get(i).openQueues();
      if (open < fewest && obstacleTo(settings, i, open) == null) {
        best = i;
        fewest = open;
      }
    }
    if (best < 0) {
      throw new IllegalStateException(
          ("none of the %d hardware queues is free for queue %s, since an exclusive queue shares"
                  + " with no other: close a queue, or use a device with more")
              .formatted(dispatchers.size(), Text.quote(settings.name())));
    }
    return best;
  }

  /** A queue that keeps a new one off a hardware queue, or null. */
  private @Nullable QueueState<C> obstacleTo(QueueSettings settings, int hardwareQueue, int open) {
    if (open == 0) {
      return null;
    }
    if (!settings.exclusive()) {
      Entry last = exclusive.get(hardwareQueue);
      return last == null ? null : last.unfinished();
    }
    for (Entry entry : queues) {
      QueueState<C> other = entry.hardwareQueue == hardwareQueue ? entry.unfinished() : null;
      if (other != null) {
        return other;
      }
    }
    return null;
  }

  private void forgetDropped() {
    for (Reference<?> entry = dropped.poll(); entry != null; entry = dropped.poll()) {
      ((Runnable) entry).run();
    }
  }

  /** Running it removes the queue, which has finished or been collected. */
  private class Entry extends WeakReference<QueueControl<C>>
      implements Runnable, Comparable<Entry> {
    final long key;
    final int hardwareQueue;
    final Dispatcher<C> dispatcher;

    Entry(QueueControl<C> queue, long key, Dispatcher<C> dispatcher) {
      super(queue, dropped);
      this.key = key;
      this.hardwareQueue = queue.state.placement.hardwareQueue();
      this.dispatcher = dispatcher;
    }

    /** A finished queue's closer can open another before the completing thread has removed it. */
    @Nullable QueueState<C> unfinished() {
      QueueControl<C> queue = get();
      return queue == null || queue.state.isFinished() ? null : queue.state;
    }

    boolean isBesideItsParent() {
      return false;
    }

    @Override
    public int compareTo(Entry other) {
      return Long.compare(key, other.key);
    }

    @Override
    public void run() {
      clear();
      queues.remove(this);
      dispatcher.onQueueRemoved(isBesideItsParent());
      if (dispatcher instanceof HostRunner<C> runner && runner.hasBeenReserved()) {
        runner.wake(); // Its thread may take shared jobs again.
      }
    }
  }

  /** A child is closed just after its parent has finished, and counts as finished with it. */
  private final class ChildEntry extends Entry {
    private final WeakReference<QueueState<C>> parent;
    private final boolean isBesideItsParent;

    ChildEntry(QueueControl<C> queue, long key, Dispatcher<C> dispatcher, QueueState<C> parent) {
      super(queue, key, dispatcher);
      this.parent = new WeakReference<>(parent);
      this.isBesideItsParent = hardwareQueue == parent.placement.hardwareQueue();
    }

    @Override
    @Nullable QueueState<C> unfinished() {
      QueueState<C> own = parent.get();
      return own == null || own.isFinished() ? null : super.unfinished();
    }

    @Override
    boolean isBesideItsParent() {
      return isBesideItsParent;
    }
  }
}
