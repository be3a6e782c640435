package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.DecoratedTask;
import dev.fenceline.executor.core.FailureRequest;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.event.AllOf;
import dev.fenceline.executor.event.CommandFutures;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.lifecycle.AttachedWork;
import dev.fenceline.executor.lifecycle.Attachments;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.HostContext;
import dev.fenceline.executor.monitor.Labels;
import dev.fenceline.executor.trace.Stopwatch;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One keyed executor, as its users, its executor and its own threads call it.
 *
 * <pre>
 *   execute --&gt; TaskInbox --&gt; KeyTable --&gt; ReadyKeys --&gt; KeyBatch --&gt; KeyRunner
 *              (lock-free)   (------- under the KeyLock -------)   (a device thread)
 * </pre>
 *
 * <p>A flood of tiny tasks goes straight from the inbox to one thread: see {@link InboxRun}.
 *
 * <p>One lock guards the state of all keys, and is taken once for a batch of tasks. A producer as a
 * rule does not take it: it pushes its task and then requests a {@link KeyRunner}, while that
 * releases itself and then empties the inbox. So a task that arrives as its key goes idle is never
 * missed, and simply finds the key absent. A producer takes the lock only if the inbox cannot vouch
 * for its task: near a bound, while some key is stopped, during a drain, and for a wait.
 */
final class KeyScheduler implements AttachedWork<Runnable> {
  private static final long PATIENCE_NANOS = 5_000_000;
  private static final Spin FOR_A_RUN = Spin.thenYield(2_000, 100_000);
  private static final long PAUSE_NANOS = 50_000;
  private static final int PAUSES_BETWEEN_CHECKS = 40;
  private static final String CALL = "waiting for room in a full keyed executor";

  final KeyOptions options;
  final HostContext<Runnable> context;
  final TaskFuture.Order futures;

  private final Engine<Runnable> engine;
  private final Attachments<Runnable>.Entry attachment;
  private final TaskInbox inbox = new TaskInbox(0);
  private final KeyLock lock;
  private final KeyTable table;
  private final KeyRunner highRunner;
  private final KeyRunner normalRunner;

  /** That of the keys' own priority. */
  private final KeyRunner ownRunner;

  /**
   * Whether the inbox's limit is about to rise by itself, so that a producer had better wait for
   * that than take the lock. The lock's holder writes it, and only speed depends on it.
   */
  private volatile boolean expectsRoom;

  /**
   * Set by the first thread that loses the device, since that calls back here and may fail again.
   */
  private final AtomicBoolean isLosing = new AtomicBoolean();

  // Guarded by the lock.
  private boolean isClosed;
  private boolean isDraining;
  private boolean isRetained;
  private @Nullable Failure termination;
  private List<Runnable> unstarted = new ArrayList<>();

  private KeyScheduler(Engine<Runnable> engine, KeyOptions options) {
    this.engine = engine;
    this.options = options;
    this.context = engine.hostContext(describe(options));
    this.attachment = engine.newAttachment(this);
    this.futures = new TaskFuture.Order(context.futures(), context.exceptions());
    this.lock = new KeyLock(context.settings().parker(), new LastSteps());
    this.table = new KeyTable(this, inbox, lock::later);
    this.highRunner = new KeyRunner(this, lock, table, /* isHigh= */ true);
    this.normalRunner = new KeyRunner(this, lock, table, /* isHigh= */ false);
    this.ownRunner = options.isHigh() ? highRunner : normalRunner;
  }

  static KeyScheduler open(Engine<Runnable> engine, KeyOptions options) {
    KeyScheduler scheduler = new KeyScheduler(engine, options);
    engine.attach(scheduler.attachment, scheduler);
    scheduler.locked(scheduler.table::takeIn); // Its unlock opens the inbox.
    return scheduler;
  }

  Task newTask(Object key, Runnable command, @Nullable TaskFuture<?> future) {
    UnaryOperator<Runnable> decorator = context.futures().decorator;
    return new Task(
        key, decorator == null ? command : new DecoratedTask(command, decorator), future);
  }

  <T extends @Nullable Object> TaskFuture<T> newFuture(Supplier<T> value) {
    return new TaskFuture<>(this, futures, value);
  }

  /**
   * Holds a producer back while too many futures are waiting for a helper, unless its task is going
   * to be refused. A thread that must not wait goes on, and the {@link KeyRunner} pauses instead.
   * Returns false at the deadline.
   */
  boolean awaitRoomForAFuture(Object key, Deadline deadline) throws InterruptedException {
    if (!futures.isBehind()
        || (!deadline.isImmediate() && CommandFutures.mustNotWaitHere())
        || isStopped(key)) {
      return true;
    }
    return futures.awaitCatchingUp(deadline);
  }

  /** Lock-free. Returns false if the task must be added under the lock. */
  boolean tryPush(Task task) {
    if (!inbox.tryPush(task)) {
      return false;
    }
    ownRunner.request();
    return true;
  }

  /**
   * Returns false if there is still no room at the deadline.
   *
   * @param name the key's text, which a wait needs for its messages, or null
   */
  boolean add(Task task, @Nullable String name, Deadline deadline) throws InterruptedException {
    while (true) {
      boolean mayWait =
          !deadline.isImmediate()
              && !Role.isService()
              && !context.jobs().hasBorrowedCurrentThread();
      if (mayWait && !task.endsABatch() && tryPushSoon(task, deadline)) {
        return true;
      }
      BlockedAdd blocked =
          mayWait ? new BlockedAdd(task, name, context.settings().parker().waker()) : null;
      if (locked(() -> addOrBlock(task, name, blocked))) {
        return true;
      }
      if (blocked == null) {
        requireImmediate(deadline);
        return false;
      }
      if (!awaitRoom(blocked, deadline) || blocked.isAdded) {
        return blocked.isAdded;
      }
    }
  }

  Point record(Object key, String name) {
    return locked(
        () -> {
          KeyQueue found = table.find(key);
          if (found == null) {
            return idlePoint();
          }
          table.progressOf(found).name = name;
          return table.record(found);
        });
  }

  /** The point after every key's tasks. */
  Point recordAll() {
    return locked(
        () -> new AllOf(Stream.concat(Stream.of(idlePoint()), table.recordEach().stream())));
  }

  /** Null once its task has settled. */
  @Nullable Point pointOf(TaskFuture<?> future) {
    return this.<@Nullable Point>locked(
        () -> {
          table.takeIn();
          Task task = future.task;
          KeyQueue key = task == null ? null : table.find(requireNonNull(task.key));
          return key == null || future.task == null
              ? null
              : table.pointAfter(key, requireNonNull(task));
        });
  }

  int cancel(Object key, String name) {
    Fault fault =
        Fault.ofAKey(FaultKind.CANCELLED, new CancellationException("cancel() was called"));
    fault.collect();
    return locked(
        () -> {
          KeyQueue found = table.find(key);
          return found == null ? 0 : table.cancel(found, Failure.of(name, fault));
        });
  }

  /** Returns the failure that it cleared, or null. */
  @Nullable Failure reset(Object key) {
    return this.<@Nullable Failure>locked(
        () -> {
          if (isClosed) {
            throw new IllegalStateException(
                this + " is closed, and no key can be reset: make another");
          }
          KeyQueue found = table.find(key);
          return found == null ? null : table.reset(found);
        });
  }

  int pending(Object key) {
    return locked(
        () -> {
          KeyQueue found = table.find(key);
          return found == null ? 0 : found.size;
        });
  }

  List<Object> stoppedKeys() {
    return locked(() -> table.stoppedKeys().stream().map(key -> key.key).toList());
  }

  KeyedStats stats() {
    return locked(
        () -> {
          table.catchUp();
          return new KeyedStats(options.name(), table);
        });
  }

  void close() {
    engine.close(this);
  }

  /** Any thread. It never waits. */
  void alert(KeyQueue key) {
    lock.alert(() -> table.lookAgain(key));
  }

  /** The lock's holder only, before it empties the inbox. */
  void onRunRecalled() {
    ownRunner.releaseForARun();
  }

  /** For the watchdog or a close. The request lapses if the key has moved. */
  void fail(KeyProgress key, FailureRequest request) {
    locked(
        () -> {
          if (key.queue.batch != null) {
            table.recall(key.queue.batch);
          }
          if (key.settled() == request.settled() && !key.isComplete()) {
            file(key, request.failure());
            table.stop(key.queue, request.failure(), request.abandons());
          }
        });
  }

  /**
   * The lock's holder only: leaves a failure for a close to report, unless somebody collects it.
   */
  void file(KeyProgress key, Failure failure) {
    if (!failure.fault().isDeliberate()) {
      engine.file(this, key.knownName(), failure);
    }
  }

  /**
   * The lock's holder only. An abort can come here first through a wait, and gets that task too.
   */
  void onDropped(Task task, Failure failure) {
    TaskFuture<?> future = task.future();
    if (engine.isAbortedBy(failure.fault()) && (future == null || !future.isWithdrawn())) {
      unstarted.add(DecoratedTask.unwrap(requireNonNull(task.command)));
    }
  }

  /** For the task's thread, without the lock, before the task settles. It never throws. */
  void onTaskFailed(KeyBatch batch, Task task, Throwable thrown) {
    try {
      String name = Labels.askHere(requireNonNull(task.key));
      Failure failure = Failure.of(name, Fault.ofAKey(FaultKind.TASK, thrown));
      failure.fault().collect(); // It goes to the future or to the log.
      if (!locked(() -> recordFailure(batch, task.future(), failure))) {
        Log.warn(
            "key %s of %s had a task fail%s"
                .formatted(
                    Text.quote(name),
                    this,
                    options.stopsOnFailure() ? ", and is stopped until it is reset" : ""),
            thrown);
      }
      context.placement().meter().tellListener(failure);
    } catch (Throwable unreported) {
      lose(unreported);
    }
  }

  @Override
  public List<Monitored> list() {
    return locked(
        () -> {
          List<Monitored> keys = table.list().stream().<Monitored>map(table::progressOf).toList();
          table.showRunningTasks();
          return keys;
        });
  }

  @Override
  public List<MonitoredPoint> record() {
    return locked(table::recordEach);
  }

  @Override
  public long accepted() {
    return locked(
        () -> {
          table.takeIn();
          return table.accepted;
        });
  }

  @Override
  public long pending() {
    return locked(
        () -> {
          table.takeIn();
          return table.room.pending();
        });
  }

  @Override
  public boolean isOpen() {
    return locked(() -> !isClosed);
  }

  @Override
  public void beginDraining() {
    locked(
        () -> {
          isDraining = true;
          refuseWork();
        });
  }

  @Override
  public void closeAsync() {
    locked(
        () -> {
          isClosed = true;
          refuseWork();
        });
  }

  @Override
  public void terminate(Fault fault) {
    locked(
        () -> {
          Failure failure = Failure.of(context.executorName(), fault);
          isClosed = true;
          termination = failure;
          refuseWork();
          for (KeyQueue key : table.list()) {
            if (key.size > 0) {
              Failure own = failure.movedTo(table.progressOf(key).settled());
              table.stop(key, own, /* givesUp= */ true);
            }
          }
        });
  }

  @Override
  public List<Runnable> takeUnstarted() {
    return locked(
        () -> {
          List<Runnable> taken = unstarted;
          unstarted = new ArrayList<>();
          return taken;
        });
  }

  @Override
  public List<String> describe() {
    String pause = futures.isFarBehind() ? ", paused for the continuations of earlier futures" : "";
    return locked(() -> new KeyDump(this + (isClosed ? ", closed" : "") + pause, table)).lines();
  }

  @Override
  public String toString() {
    return describe(options);
  }

  private static String describe(KeyOptions options) {
    return "keyed executor " + Text.quote(options.name());
  }

  /** Returns whether a future has taken the failure of the batch's running task. */
  private boolean recordFailure(KeyBatch batch, @Nullable TaskFuture<?> future, Failure failure) {
    table.countFailure();
    if (table.run.batch == batch) {
      table.takeIn();
    }
    table.recall(batch);
    if (options.stopsOnFailure()) {
      table.closeInbox(); // Whoever finds the future failed must be refused.
    }
    boolean isTaken =
        future != null
            && future.tryFail(
                failure.origin(), Fault.ofAKey(FaultKind.TASK, failure.fault().cause()));
    if (options.stopsOnFailure()) {
      KeyQueue key = requireNonNull(batch.runningKey());
      KeyProgress progress = table.progressOf(key);
      progress.name = failure.origin();
      table.stop(key, failure.movedTo(progress.settled()), /* givesUp= */ false);
    }
    return isTaken;
  }

  /** Taking the lock would end an {@link InboxRun}, which is about to make room. */
  private boolean tryPushSoon(Task task, Deadline deadline) {
    Parker parker = context.settings().parker();
    BooleanSupplier isOver = () -> !expectsRoom || inbox.hasRoom();
    while (expectsRoom && parker.spinUntil(isOver, FOR_A_RUN, deadline.remainingNanos())) {
      if (tryPush(task)) {
        return true;
      }
    }
    InboxRun.ProducerWait wait =
        expectsRoom ? locked(() -> table.run.new ProducerWait(table.room.pending())) : null;
    for (int pauses = 1; wait != null && expectsRoom && !deadline.hasPassed(); pauses++) {
      if (tryPush(task)) {
        return true;
      }
      if (pauses % PAUSES_BETWEEN_CHECKS == 0
          && !locked(() -> wait.shouldKeepWaiting(table.room.pending(), table.accepted))) {
        break;
      }
      parker.park(this, PAUSE_NANOS);
    }
    return false;
  }

  /** Returns true if it added the task. Otherwise it lists the producer, if that may wait. */
  private boolean addOrBlock(Task task, @Nullable String name, @Nullable BlockedAdd blocked) {
    Object key = requireNonNull(task.key);
    KeyQueue found = table.findToAdd(key);
    if (blocked == null && !table.room.fitsOneMore(found)) {
      table.catchUp(); // Tasks that have ended may still hold their room.
      found = table.findToAdd(key);
    }
    requireAccepting(found);
    return addIfItFits(found, task, name, blocked);
  }

  private boolean addIfItFits(
      @Nullable KeyQueue key, Task task, @Nullable String name, @Nullable BlockedAdd blocked) {
    boolean fits = table.room.fitsOneMore(key);
    if (fits) {
      table.add(key, task, name);
    } else if (blocked != null) {
      table.room.block(blocked, key);
    }
    return fits;
  }

  private void requireAccepting(@Nullable KeyQueue key) {
    if (termination != null && termination.fault().isLoss()) {
      throw termination.collect(options.name(), context.exceptions());
    }
    if (isClosed) {
      throw new IllegalStateException(this + " is closed: make another for more work");
    }
    if (isDraining && !context.futures().isCalledFromInside()) {
      throw new IllegalStateException(
          this + " is draining, and takes work only from its executor's own: use another executor");
    }
    Failure stop = key == null ? null : key.stop();
    if (stop != null) {
      throw stop.collect(table.progressOf(requireNonNull(key)).knownName(), context.exceptions());
    }
  }

  private static void requireImmediate(Deadline deadline) {
    if (!deadline.isImmediate()) {
      throw new IllegalStateException(
          "%s is refused on %s, which has to run its tasks or others': use a try form"
              .formatted(CALL, Text.of(Thread.currentThread())));
    }
  }

  /** Returns false at the deadline. An interrupt counts only if the task has not been added. */
  private boolean awaitRoom(BlockedAdd blocked, Deadline deadline) throws InterruptedException {
    Parker parker = context.settings().parker();
    Stopwatch full = context.placement().meter().full;
    full.start(System.nanoTime());
    Role.noteParkedFor(blocked);
    try {
      if (!parker.parkUntil(blocked, deadline.atMost(PATIENCE_NANOS))) {
        locked(() -> makeImpatient(blocked));
        return parker.parkUntil(blocked, deadline) || !tryLeave(blocked);
      }
      return true;
    } catch (InterruptedException interrupt) {
      if (tryLeave(blocked) || !blocked.isAdded) {
        throw interrupt;
      }
      Thread.currentThread().interrupt();
      return true;
    } finally {
      Role.noteParkedFor(null);
      full.stop();
    }
  }

  private void makeImpatient(BlockedAdd blocked) {
    if (!blocked.isOver) {
      table.room.makeImpatient(blocked);
      table.catchUp();
    }
  }

  /** Returns false if its wait is over already. */
  private boolean tryLeave(BlockedAdd blocked) {
    return locked(
        () -> {
          if (!blocked.isOver) {
            table.room.unblock(blocked);
          }
          return !blocked.isOver;
        });
  }

  /** Adds the tasks of blocked producers, as far as there is room. */
  private void admitBlocked() {
    for (BlockedAdd next = table.room.pollDue(); next != null; next = table.room.pollDue()) {
      KeyQueue key;
      try {
        key = table.findToAdd(requireNonNull(next.task.key));
      } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError ofKey) {
        release(next);
        continue;
      }
      if (key != null && key.stop() != null) {
        release(next);
      } else if (addIfItFits(key, next.task, next.name, next)) {
        next.isAdded = true;
        release(next);
      }
    }
  }

  private boolean isStopped(Object key) {
    return locked(
        () -> {
          KeyQueue found = table.find(key);
          return found != null && found.stop() != null;
        });
  }

  /** Each blocked producer tries again, and so learns why. */
  private void refuseWork() {
    table.closeInbox();
    futures.onClosed();
    table.room.pollAll().forEach(this::release);
  }

  private void release(BlockedAdd blocked) {
    blocked.isOver = true;
    lock.later(blocked.waker);
  }

  /** An idle key's point, which has succeeded unless the executor has been ended. */
  private Point idlePoint() {
    Line line = Line.ofWork("an idle key", context.settings().parker());
    if (termination == null) {
      return line.at(0);
    }
    line.fail(termination);
    return line.at(1);
  }

  private void locked(Runnable action) {
    locked(
        () -> {
          action.run();
          return true;
        });
  }

  /** An error that leaves the keys half changed loses the device, which fails them all. */
  private <T extends @Nullable Object> T locked(Supplier<T> action) {
    OutOfMemoryError error = null;
    lock.lock();
    try {
      return action.get();
    } catch (OutOfMemoryError full) {
      error = full;
      throw full;
    } finally {
      lock.unlock();
      if (error != null) {
        lose(error);
      }
    }
  }

  private void lose(Throwable error) {
    if (!isLosing.getAndSet(true)) {
      context.host().lost(error);
    }
  }

  private final class LastSteps implements KeyLock.Holder {

    @Override
    public void beforeUnlock() {
      admitBlocked();
      boolean hasStoppedKeys = !table.stoppedKeys().isEmpty();
      boolean mayPush = !isClosed && !isDraining && !hasStoppedKeys;
      boolean isFlowing =
          mayPush && table.run.isLikely(table.accepted) && !table.room.isAnyKeyCrowded();
      // Quick tasks are first worked off their keys, or a flood would never get back to a run.
      if (mayPush && !(isFlowing && table.hasReadyKeys())) {
        inbox.allow(table.room.forAnyKey() - table.run.size);
      }
      if (expectsRoom != isFlowing) {
        expectsRoom = isFlowing;
      }
      highRunner.requestIfWanted();
      normalRunner.requestIfWanted();
      if (isRetained != (hasStoppedKeys || table.heldKeys > 0)) {
        isRetained = !isRetained;
        attachment.retain(isRetained);
      }
      if (isClosed && table.room.pending() == 0) {
        attachment.remove();
      }
    }

    @Override
    public void onError(Throwable error) {
      lose(error);
    }
  }
}
