package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The task of a continuation that was attached with an {@code Async} method, or the end of a {@link
 * ForeignWait}. A drain waits for it and accepts what it adds, as if it ran on one of the
 * executor's helpers. A close does neither.
 *
 * <p>It is listed before it is given to its pool, and so before the work that gave it has ended. A
 * pool may discard it without a word, so the list holds it weakly.
 */
public final class AsyncStage implements Runnable, AsynchronousCompletionTask {
  private static final AtomicLong SERIALS = new AtomicLong();
  private static final ReferenceQueue<AsyncStage> DISCARDED = new ReferenceQueue<>();
  private static final ThreadLocal<@Nullable AsyncStage> CURRENT = new ThreadLocal<>();

  private final Runnable task;
  private final Entry entry;

  /** How many stages its thread is in, this one included. That thread alone uses it. */
  private int depth;

  private AsyncStage(Runnable task, List<FutureCompleter> owners, @Nullable Executor pool) {
    this.task = task;
    this.entry = new Entry(this, owners, pool instanceof ExecutorService service ? service : null);
  }

  /** Gives a pool the task of a future that has the given context. */
  static void execute(Runnable task, Executor pool, FutureContext context) {
    List<FutureCompleter> owners = ownersOfATaskOf(context, /* followsUnfinishedWork= */ false);
    AsyncStage stage = listed(requireNonNull(task), owners, pool);
    try {
      pool.execute(stage);
    } catch (Throwable rejection) {
      stage.unlist();
      throw rejection;
    }
  }

  /** A stage that drains wait for from now on, until it has run or nothing can run it. */
  static AsyncStage listed(Runnable task, List<FutureCompleter> owners, @Nullable Executor pool) {
    for (Reference<?> lost = DISCARDED.poll(); lost != null; lost = DISCARDED.poll()) {
      ((Entry) lost).unlist();
    }
    AsyncStage stage = new AsyncStage(task, owners, pool);
    try {
      owners.forEach(owner -> owner.stages.add(stage.entry));
    } catch (OutOfMemoryError full) {
      stage.unlist();
      throw full;
    }
    return stage;
  }

  /** The JDK's own task, if that is wrapped in a stage. */
  public static Runnable unwrap(Runnable task) {
    return task instanceof AsyncStage stage ? stage.task : task;
  }

  /** Runs an action in place of a task, which must then never run. */
  public static void runInPlaceOf(Runnable task, Runnable action) {
    if (task instanceof AsyncStage stage) {
      stage.runAsThis(action);
    } else {
      action.run();
    }
  }

  /** For a thread that begins a drain, which must not wait for the stages that have called it. */
  static void unlistThoseOfThisThread(FutureCompleter owner) {
    owner.stages.removeIf(entry -> entry.thread == Thread.currentThread());
  }

  /** Ask this through {@link FutureCompleter#holdsWithNoneDue}, since a stage may start another. */
  public static boolean isAnyUnfinished(FutureCompleter owner) {
    return owner.stages.stream().anyMatch(Entry::mayEnd);
  }

  /** For a drain: has helpers end the waits whose foreign stages are done. */
  public static void endOverdueWaits(FutureCompleter owner) {
    for (Entry entry : owner.stages) {
      AsyncStage stage = entry.get();
      if (stage != null && stage.task instanceof ForeignWait wait) {
        wait.endIfOverdue(/* mayGoOnHere= */ false);
      }
    }
  }

  /** The completers for which this thread is running a stage. */
  static List<FutureCompleter> currentOwners() {
    AsyncStage current = CURRENT.get();
    return current == null ? List.of() : current.entry.owners;
  }

  /** How many stages this thread is in. */
  static int depth() {
    AsyncStage current = CURRENT.get();
    return current == null ? 0 : current.depth;
  }

  List<FutureCompleter> owners() {
    return entry.owners;
  }

  void unlist() {
    entry.unlist();
  }

  @Override
  public void run() {
    runAsThis(task);
  }

  @Override
  public String toString() {
    return task.toString();
  }

  /**
   * A task belongs to each executor whose own work starts it. It also belongs to the executor of
   * its future, unless it is attached during a drain to a future that is done.
   */
  static List<FutureCompleter> ownersOfATaskOf(
      FutureContext context, boolean followsUnfinishedWork) {
    List<FutureCompleter> owners = FutureCompleter.ofThisThreadsWork();
    FutureCompleter completer = context.completer();
    if (!context.isForOutside()
        && completer.isOfAnExecutor()
        && (followsUnfinishedWork || completer.drainLimit() == null)) {
      owners.add(completer);
    }
    return List.copyOf(new HashSet<>(owners));
  }

  private void runAsThis(Runnable action) {
    AsyncStage outer = CURRENT.get();
    try {
      depth = depth() + 1;
      entry.thread = Thread.currentThread();
      CURRENT.set(this);
      action.run();
    } finally {
      CURRENT.set(outer);
      unlist();
    }
  }

  /** A stage's place in the lists of its owners. */
  static final class Entry extends WeakReference<AsyncStage> implements Comparable<Entry> {
    private final long serial = SERIALS.incrementAndGet();

    private final List<FutureCompleter> owners;
    private final @Nullable ExecutorService pool;

    /** Set by the thread that runs the stage, and cleared as it ends. A drain loads it. */
    volatile @Nullable Thread thread;

    Entry(AsyncStage stage, List<FutureCompleter> owners, @Nullable ExecutorService pool) {
      super(stage, DISCARDED);
      this.pool = pool;
      this.owners = owners;
    }

    @Override
    public int compareTo(Entry other) {
      return Long.compare(serial, other.serial);
    }

    /** One that has called {@code System.exit} may be waiting for a shutdown hook's drain. */
    boolean mayEnd() {
      AsyncStage stage = get();
      boolean mayBegin =
          stage != null
              && (stage.task instanceof ForeignWait wait ? wait.isDue() : !hasPoolTerminated());
      Thread running = thread; // Last, since a wait is no longer due once it is running.
      return running == null ? mayBegin : !Completion.isExiting(running);
    }

    private boolean hasPoolTerminated() {
      try {
        return pool != null && pool.isTerminated();
      } catch (RuntimeException refusal) {
        return false; // A pool that a container manages does not answer this.
      }
    }

    /** Safe to repeat. Only the removal needs memory, and the stage has ended by then. */
    void unlist() {
      for (int index = 0; index < owners.size(); index++) {
        owners.get(index).noteFinish();
      }
      clear();
      thread = null;
      owners.forEach(owner -> owner.stages.remove(this));
    }
  }
}
