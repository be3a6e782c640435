package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.HelperThreadFactory;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MpscStack;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes one executor's futures in order, on as few threads as their continuations allow (G12).
 *
 * <pre>
 *   waiting --(its event completes)--&gt; posted --(a runner completes its future)--&gt;
 *   running continuations --(the last one returns)--&gt; finished
 * </pre>
 *
 * <p>The thread that completes an event only posts that future's {@link Completion}, and wakes the
 * relay. One runner at a time works through the posts. They can come out of order, so before each
 * future the runner completes every earlier one that the {@link FutureOrder} shows to be due.
 *
 * <p>If a runner stays in one future's continuations, the relay replaces it, and it ends once those
 * return. The new runner first completes that same future again, which runs the continuations that
 * were waiting behind the stuck one. The order holds with any number of runners, since it rests
 * only on which futures are done.
 */
public final class FutureCompleter {
  /** For the futures of timelines and stages, which belong to no executor. */
  private static final FutureCompleter COMMON =
      new FutureCompleter(new HelperThreadFactory(null), null, null);

  /** The completer of the executor whose command or callback this thread is running. */
  private static final ThreadLocal<@Nullable FutureCompleter> WORKING_FOR = new ThreadLocal<>();

  /**
   * Whose continuations each closing thread is waiting for. A thread adds itself before it reads
   * the others, so the last one to join a cycle sees all of it.
   */
  private static final Map<Thread, FutureCompleter> AWAITED_BY = new ConcurrentHashMap<>();

  /** How long a runner may be parked in one future's continuations. */
  private static final long PARKED_NANOS = 1_000_000;

  /** The same for a runner that computes, does I/O, or has been preempted. */
  private static final long BUSY_NANOS = 20_000_000;

  /**
   * How long a runner may wait for a lock while no continuation returns. As a rule another
   * continuation holds that lock, and a further thread would only wait for it too.
   */
  private static final long LOCKED_OUT_NANOS = 100_000_000;

  /** How long a user's executor may leave a runner unstarted. */
  private static final long UNSTARTED_NANOS = 5_000_000_000L;

  /** A runner ends after this many futures, so that it does not keep a user's thread for good. */
  private static final int BATCH = 1024;

  public final Relay relay;

  /** Wraps each callback and continuation, if the executor has one. It never returns null. */
  public final @Nullable UnaryOperator<Runnable> decorator;

  /** The futures that this executor's close waits for once they are due. Any thread changes it. */
  final ConcurrentSkipListSet<Completion> unfinished = new ConcurrentSkipListSet<>();

  /** The stages that a drain waits for. The thread that makes one adds it, and any removes it. */
  final Set<AsyncStage.Entry> stages = new ConcurrentSkipListSet<>();

  /** Any thread raises it just before it takes a future or an {@link AsyncStage} off its list. */
  private final AtomicLong finishes = new AtomicLong();

  /**
   * Set by the first draining thread, under the registry's lock. Work that another thread starts
   * just then may count as before the drain or after it.
   */
  private volatile @Nullable DrainLimit drainLimit;

  private final @Nullable Executor usersExecutor;

  /** Pushed to by any thread, which then wakes the relay. */
  private final MpscStack<Completion> posted = new MpscStack<>();

  /** The relay's thread adds the posts. It and the runners remove one whose future is done. */
  private final Queue<Completion> posts = new ConcurrentLinkedQueue<>();

  /** Set by the first thread that finds the user's executor at fault. */
  private final AtomicBoolean warned = new AtomicBoolean();

  /** Written by the relay's thread. A runner that loads another value has been replaced. */
  private volatile @Nullable Runner runner;

  /** When a future's continuations last returned. Any runner writes it, for the relay. */
  private volatile long lastReturn = System.nanoTime();

  /** The relay's thread's own: the posts on their way from the stack. */
  private final IntrusiveList<Completion> taken = new IntrusiveList<>();

  /** The relay's thread's own: those that a runner is stuck in, and when it last looked at them. */
  private final Set<Completion> stuck = new HashSet<>();

  private long stuckSeenAt = System.nanoTime();

  /** The relay's thread's own: a runner that the user's executor has left unstarted. */
  private @Nullable Runner neglected;

  private FutureCompleter(
      ThreadFactory threads,
      @Nullable Executor usersExecutor,
      @Nullable UnaryOperator<Runnable> decorator) {
    this.decorator = decorator;
    this.relay = new Relay(threads, this::keepARunnerAtWork);
    this.usersExecutor = usersExecutor;
  }

  /** Its threads get the current thread's context class loader. It starts none yet. */
  public static FutureCompleter forExecutor(
      @Nullable Executor usersExecutor, @Nullable UnaryOperator<Runnable> decorator) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return new FutureCompleter(new HelperThreadFactory(loader), usersExecutor, decorator);
  }

  /**
   * Makes a future that completes with a point.
   *
   * @param completerOf gives the completer of the executor that a leaf lies in, or null
   * @param failureOf gives what the future of a complete point fails with, or null
   */
  public static CompletableFuture<@Nullable Void> futureOf(
      Point point,
      Function<Leaf, @Nullable FutureCompleter> completerOf,
      Function<Point, @Nullable RuntimeException> failureOf) {
    FutureCompleter first =
        point.leaves().stream()
            .flatMap(leaf -> Stream.ofNullable(completerOf.apply(leaf)))
            .findFirst()
            .orElse(COMMON);
    Completion completion =
        new Completion(
            point,
            first,
            Completion.Kind.AFTER_WORK,
            completerOf,
            own -> FutureFailure.ofPoint(failureOf.apply(own), own));
    completion.start(point);
    return completion.future;
  }

  /** A future of this executor that completes, or fails as is supplied, once a line reaches 1. */
  public CompletableFuture<@Nullable Void> futureOf(
      Line line, Supplier<@Nullable FutureFailure> failure) {
    return start(line, Completion.Kind.AFTER_WORK, failure);
  }

  /**
   * The same with a value, for an outcome that is decided by hand.
   *
   * @param beforeUserCompletes runs before each call that is about to cancel or complete the future
   */
  @SuppressWarnings("unchecked") // The future gets no value but the supplier's.
  public <T extends @Nullable Object> CompletableFuture<T> futureOf(
      Line line,
      Supplier<T> value,
      Supplier<@Nullable FutureFailure> failure,
      Runnable beforeUserCompletes) {
    Leaf end = line.at(1);
    Completion completion =
        new Completion(end, this, Completion.Kind.AFTER_WORK, leaf -> this, point -> failure.get());
    completion.setValue(value, beforeUserCompletes);
    completion.start(end);
    return (CompletableFuture<T>) completion.future;
  }

  /** Wraps a task as the continuation of one of its futures would be. */
  public Runnable decorate(Runnable task) {
    return decorator == null ? task : new DecoratedCall(decorator).runnable(task);
  }

  /**
   * A future for a line that a producer waits for, as it does for room.
   *
   * @param isInside whether a drain waits for it, and accepts what its continuations add
   */
  public CompletableFuture<@Nullable Void> futureForProducer(
      Line line, boolean isInside, Supplier<@Nullable FutureFailure> failure) {
    return start(
        line, isInside ? Completion.Kind.ROOM_FOR_INSIDE : Completion.Kind.FOR_OUTSIDE, failure);
  }

  /**
   * Runs a task as a continuation of one of this executor's futures, so that it may block, and a
   * close waits for it. It takes no lock while some reservation of the relay is held.
   */
  public void runAsContinuation(Runnable task) {
    Line due = Line.timeline("a helper's task", SystemParker.INSTANCE);
    runAfter(futureOf(due, () -> null), task);
    due.signal(1);
  }

  /** Like {@link #runAsContinuation}, for a task that belongs to no executor. */
  public static void runOnACommonHelper(Runnable task) {
    COMMON.runAsContinuation(task);
  }

  /** Runs a task of the library's once a future is done in any way, and logs what it throws. */
  public static void runAfter(CompletableFuture<?> future, Runnable task) {
    EventFuture.whenDone(
        future,
        (value, failure) -> {
          try {
            task.run();
          } catch (RuntimeException | Error thrown) {
            Log.error("a helper could not finish its task", thrown);
          }
        });
  }

  /** Runs a task that is this executor's own work: a thread of its device, or a callback. */
  public void runInside(Runnable task) {
    FutureCompleter outer = enter();
    try {
      task.run();
    } finally {
      WORKING_FOR.set(outer);
    }
  }

  /** The same for a call that has a result. */
  public boolean callInside(BooleanSupplier call) {
    FutureCompleter outer = enter();
    try {
      return call.getAsBoolean();
    } finally {
      WORKING_FOR.set(outer);
    }
  }

  private @Nullable FutureCompleter enter() {
    FutureCompleter outer = WORKING_FOR.get();
    WORKING_FOR.set(this);
    return outer;
  }

  /** Whether this thread is in the executor's own work, or in a continuation that follows it. */
  public boolean isCalledFromInside() {
    return ofThisThreadsWork().contains(this);
  }

  /** The completers whose work this thread is in. Some may be there twice. */
  static List<FutureCompleter> ofThisThreadsWork() {
    List<FutureCompleter> all = new ArrayList<>(AsyncStage.currentOwners());
    FutureCompleter direct = WORKING_FOR.get();
    if (direct != null) {
      all.add(direct);
    }
    Completion current = Completion.current();
    if (current != null) {
      all.addAll(current.owners());
    }
    return all;
  }

  /**
   * One thread at a time. From now on streams are paced, and an {@link AsyncStage} is this
   * executor's only if its own work starts it.
   */
  public DrainLimit beginDraining(Deadline deadline) {
    DrainLimit limit = requireNonNullElse(drainLimit, new DrainLimit());
    limit.add(deadline);
    drainLimit = limit;
    AsyncStage.unlistThoseOfThisThread(this);
    return limit;
  }

  /** Null until a drain begins. */
  public @Nullable DrainLimit drainLimit() {
    return drainLimit;
  }

  boolean isOfAnExecutor() {
    return this != COMMON;
  }

  /** Whether this thread is running the continuations of one of this executor's futures. */
  public boolean isInAContinuation() {
    // One future's continuation can complete another, so the innermost is not the only one.
    return Completion.current() != null && threads().anyMatch(Thread.currentThread()::equals);
  }

  /** Whether some of the executor's own work is waiting for room, and will then add more. */
  public boolean isRoomAwaitedFromInside() {
    return unfinished.stream().anyMatch(each -> each.kind == Completion.Kind.ROOM_FOR_INSIDE);
  }

  /**
   * For a close: waits for the futures whose events are complete, and for their continuations.
   * Returns false at the deadline. It does not wait if it is called from one of them.
   */
  public boolean awaitContinuations(Deadline deadline) {
    if (unfinished.isEmpty() || isInAContinuation()) {
      return true;
    }
    try {
      AWAITED_BY.put(Thread.currentThread(), this);
      while (!holdsWithNoneDue(() -> true)) {
        if (deadline.hasPassed()) {
          return false;
        }
        unfinished.stream()
            .filter(FutureCompleter::isDue)
            .forEach(due -> due.awaitFinish(deadline));
      }
      return true;
    } finally {
      AWAITED_BY.remove(Thread.currentThread());
    }
  }

  /**
   * Whether a condition held while no future was due or in its continuations. One that finishes
   * during the search may have made another due, which the search has passed. So the search counts
   * only if none has finished meanwhile.
   */
  public boolean holdsWithNoneDue(BooleanSupplier condition) {
    long before = finishes.get();
    return condition.getAsBoolean()
        && unfinished.stream().noneMatch(each -> isDue(each) || each.isFinished())
        && finishes.get() == before;
  }

  /** Continuations that close each other's executors must not wait for each other. */
  private static boolean isDue(Completion completion) {
    return completion.willFinishByItself()
        && (Completion.current() == null || !isAnyWaitingForThisThread(completion.threads()));
  }

  /** Whether one of them is in a close that waits for this thread, perhaps through other closes. */
  private static boolean isAnyWaitingForThisThread(Stream<Thread> threads) {
    Set<Thread> seen = new HashSet<>();
    Deque<Thread> next = new ArrayDeque<>(threads.toList());
    for (Thread thread = next.poll(); thread != null; thread = next.poll()) {
      FutureCompleter awaited = AWAITED_BY.get(thread);
      if (seen.add(thread) && awaited != null) {
        awaited.threads().forEach(next::add);
      }
    }
    return seen.contains(Thread.currentThread());
  }

  /** The threads that are in the continuations of this executor's futures. */
  private Stream<Thread> threads() {
    return unfinished.stream().flatMap(Completion::threads);
  }

  /** Whether no future is left that needs its threads. */
  public boolean isIdle() {
    // Here and above, the test for emptiness spares a new JVM the loading of streams.
    return unfinished.isEmpty() || unfinished.stream().allMatch(Completion::isFinished);
  }

  <T extends @Nullable Object> EventFuture<T> newFuture(FutureContext context) {
    return decorator == null
        ? new EventFuture<>(context)
        : new DecoratingFuture<>(context, decorator);
  }

  /** For a completion that has finished. Safe to repeat. */
  void unlist(Completion completion) {
    noteFinish();
    unfinished.remove(completion);
  }

  void noteFinish() {
    finishes.incrementAndGet();
  }

  /** Any thread, once for each completion. Lock-free, and allocates nothing. */
  void post(Completion completion) {
    posted.push(completion);
    relay.wake();
  }

  private CompletableFuture<@Nullable Void> start(
      Line line, Completion.Kind kind, Supplier<@Nullable FutureFailure> failure) {
    Leaf end = line.at(1);
    Completion completion = new Completion(end, this, kind, leaf -> this, point -> failure.get());
    completion.start(end);
    return completion.future;
  }

  /** For the relay's thread, and safe to repeat. Returns nanoseconds until it should look again. */
  private long keepARunnerAtWork() {
    posted.drainTo(taken);
    for (Completion post = taken.first(); post != null; post = taken.first()) {
      posts.add(post);
      post.unlink();
    }
    Runner current = runner;
    long patience = current == null || current.ended ? 0 : current.nanosUntilStuck();
    Completion held = patience <= 0 && current != null ? current.completing : null;
    if (held != null) {
      stuck.add(held);
    }
    repostStuck();
    Completion first = posts.peek();
    if (patience <= 0 && first != null && first.haveAllContinuationsBegun()) {
      posts.remove(first);
    }
    if (posts.isEmpty()) {
      return stuck.isEmpty() ? Deadline.FOREVER : BUSY_NANOS;
    }
    if (patience <= 0) {
      replace(current);
    }
    return patience > 0 ? patience : PARKED_NANOS;
  }

  /**
   * A future gets further continuations to run as the futures that are derived from it complete.
   * Its stuck runner may never come to those.
   */
  private void repostStuck() {
    if (!stuck.isEmpty() && System.nanoTime() - stuckSeenAt >= BUSY_NANOS) {
      stuckSeenAt = System.nanoTime();
      stuck.removeIf(Completion::isFinished);
      stuck.stream().filter(each -> !each.haveAllContinuationsBegun()).forEach(posts::add);
    }
  }

  /** The new runner is named last, so that a failure here leaves the relay to try again. */
  private void replace(@Nullable Runner old) {
    if (old != null && old.thread == null) {
      neglected = old;
      warnOnce("has left a task unstarted for five seconds", null);
    } else if (neglected != null && neglected.thread != null) {
      neglected = null;
    }
    Runner next =
        new Runner(neglected == null ? usersExecutor : null, old == null ? null : old.completing);
    Runnable start = next::start;
    Relay.Reservation reservation = relay.reserve();
    runner = next;
    reservation.send(start);
  }

  private void warnOnce(String what, @Nullable Throwable thrown) {
    if (!warned.getAndSet(true)) {
      String message = "the completion executor " + what + ", so a helper completes its futures";
      relay.execute(() -> Log.warn(message, thrown));
    }
  }

  private static boolean waitsForALock(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return thread.getState() == Thread.State.BLOCKED
        || (blocker != null && blocker.getClass().getNestHost() == ReentrantLock.class);
  }

  /** One thread's turn at the posts. */
  private final class Runner {
    /** Null for a helper thread. */
    private final @Nullable Executor executor;

    /** Written by the thread that runs it, after {@code since}. */
    volatile @Nullable Thread thread;

    /** What it is at, or is to begin with. Its thread writes it, for the runner after it. */
    volatile @Nullable Completion completing;

    /**
     * When it was made, or began its present future. Its thread writes it, for the relay. Among the
     * futures of commands it reads no clock, and the relay writes this when it sees the cursor
     * move.
     */
    private volatile long since = System.nanoTime();

    /** Set by its thread, which then loads the posts. The relay adds a post, then loads this. */
    volatile boolean ended;

    private final CommandCursor cursor;

    /** The relay's thread's own: the position where it last saw the cursor, or -1. */
    private long lastSeenAt = -1;

    Runner(@Nullable Executor executor, @Nullable Completion first) {
      this.cursor = new CommandCursor(() -> runner != this, executor == null);
      this.executor = executor;
      this.completing = first;
    }

    /** On a helper thread, since a user's executor may block, or run the task at once. */
    void start() {
      if (executor == null) {
        run();
        return;
      }
      try {
        executor.execute(this::runUnlessOnADevice);
      } catch (Throwable rejection) {
        warnOnce("refused a task", rejection);
        run();
      }
    }

    /** Zero or less once it is stuck, and otherwise when to look again. */
    long nanosUntilStuck() {
      Thread running = thread;
      if (running == null) {
        long age = System.nanoTime() - since;
        return executor != null && age >= UNSTARTED_NANOS ? 0 : Math.max(PARKED_NANOS, age / 8);
      }
      CommandCompletion<?> command = cursor.current();
      long position = command == null ? -1 : command.end;
      if (position != lastSeenAt) {
        lastSeenAt = position;
        since = lastReturn = System.nanoTime();
      }
      Completion event = completing;
      boolean isDeciding =
          command != null
              ? !command.future.isDone()
              : event != null && !event.future.isDone() && !event.hasNestedWaits();
      if (isDeciding) {
        return PARKED_NANOS; // It is working out the outcome, which another would only repeat.
      }
      boolean isBusy = running.getState() == Thread.State.RUNNABLE;
      boolean isLockedOut = waitsForALock(running);
      long now = System.nanoTime();
      long left =
          isLockedOut
              ? LOCKED_OUT_NANOS - Math.min(now - since, now - lastReturn)
              : (isBusy ? BUSY_NANOS : PARKED_NANOS) - (now - since);
      return Math.min(left, PARKED_NANOS);
    }

    private void runUnlessOnADevice() {
      if (Role.isService()) {
        warnOnce("runs its tasks on a worker or device thread", null);
        relay.execute(this::run);
      } else {
        run();
      }
    }

    private void run() {
      since = System.nanoTime();
      thread = Thread.currentThread();
      try {
        completeABatch();
        completing = null;
      } catch (OutOfMemoryError heapIsFull) {
        // The post is still listed, so the next runner repeats it.
      } finally {
        ended = true;
        if (!posts.isEmpty()) {
          relay.wake();
        }
      }
    }

    /** Each completion on the stack has to wait for the one above it. */
    private void completeABatch() {
      Deque<Completion> stack = new ArrayDeque<>(Stream.ofNullable(completing).toList());
      for (int done = 0; runner == this; ) {
        Completion next = stack.isEmpty() && done < BATCH ? posts.peek() : stack.poll();
        if (next == null) {
          return;
        }
        Completion earlier = next.dueBefore();
        if (earlier != null) {
          stack.push(next);
          stack.push(earlier);
        } else if (tryComplete(next)) {
          done++;
        } else {
          stack.push(next);
        }
      }
    }

    private boolean tryComplete(Completion completion) {
      since = System.nanoTime();
      completing = completion;
      if (!completion.completeCommands(cursor)) {
        return false;
      }
      completion.complete();
      lastReturn = System.nanoTime();
      if (posts.peek() == completion) {
        posts.remove(completion);
      }
      if (executor == null) {
        Thread.interrupted(); // A continuation's interrupt must not reach the next one.
      }
      return true;
    }
  }
}
