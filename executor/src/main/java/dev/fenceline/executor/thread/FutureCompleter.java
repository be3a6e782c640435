package dev.fenceline.executor.thread;

import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.point.Leaf;
import dev.fenceline.executor.point.Point;
import dev.fenceline.queues.Chain;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Pile;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes one executor's futures in order, on as few threads as their continuations allow (G12).
 *
 * <pre>
 *   waiting --(its event completes)--&gt; posted --(the relay sorts it)--&gt; ready
 *           --(a runner completes its future)--&gt; running continuations --&gt; finished
 * </pre>
 *
 * <p>A {@link Completion} is in {@code unfinished} from start to end, sorted by its queue and its
 * position. The thread that completes its event only posts it. Posts can come out of order, so the
 * relay's thread makes each one ready together with every earlier one of its queue whose event is
 * complete.
 *
 * <p>One runner at a time works through the ready list. If it stays in one future's continuations,
 * the relay replaces it, and it ends once those return. A completion leaves the list only when its
 * future is done, so a new runner starts with the one that the old runner is stuck in. Completing
 * that again keeps the order, and also runs the continuations that were waiting behind the stuck
 * one.
 */
public final class FutureCompleter {
  /** For the futures of timelines and stages, which belong to no executor. */
  private static final FutureCompleter COMMON =
      new FutureCompleter(new HelperThreadFactory(null), null);

  /** How long a runner may be parked or blocked in one future's continuations. */
  private static final long BLOCKED_NANOS = 1_000_000;

  /** The same for a runner that computes, does I/O, or has been preempted. */
  private static final long BUSY_NANOS = 20_000_000;

  /** How long a user's executor may leave a runner unstarted. */
  private static final long UNSTARTED_NANOS = 5_000_000_000L;

  /** A runner ends after this many futures, so that it does not keep a user's thread for good. */
  private static final int BATCH = 1024;

  public final Relay relay;

  /** Any thread adds and removes. It also lists other completers' futures that a close awaits. */
  final ConcurrentSkipListSet<Completion> unfinished = new ConcurrentSkipListSet<>();

  private final @Nullable Executor usersExecutor;

  /** Pushed to by any thread, which then wakes the relay. */
  private final Pile<Completion> posted = new Pile<>();

  /** The relay's thread's own: the posts that it has taken and not yet made ready. */
  private final Chain<Completion> unsorted = new Chain<>();

  /** The relay's thread adds. It and the runners remove a completion whose future is done. */
  private final Queue<Completion> ready = new ConcurrentLinkedQueue<>();

  /** Written by the relay's thread. A runner that loads another value has been replaced. */
  private volatile @Nullable Runner runner;

  /** Set by the first thread that finds the user's executor at fault. */
  private final AtomicBoolean warned = new AtomicBoolean();

  FutureCompleter(ThreadFactory threads, @Nullable Executor usersExecutor) {
    this.relay = new Relay(threads, this::serve);
    this.usersExecutor = usersExecutor;
  }

  /** Its threads get the current thread's context class loader. It starts none yet. */
  public static FutureCompleter forExecutor(@Nullable Executor usersExecutor) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return new FutureCompleter(new HelperThreadFactory(loader), usersExecutor);
  }

  /**
   * Makes a future that completes with a point.
   *
   * @param completerOf gives the completer of the executor that a leaf lies in, or null
   */
  public static CompletableFuture<@Nullable Void> futureOf(
      Point point, Function<Leaf, @Nullable FutureCompleter> completerOf) {
    FutureCompleter home =
        point.leaves().stream()
            .flatMap(leaf -> Stream.ofNullable(completerOf.apply(leaf)))
            .findFirst()
            .orElse(COMMON);
    Completion completion = new Completion(point, home, completerOf);
    completion.start(point);
    return completion.future;
  }

  /**
   * For a close: waits for the futures whose events are complete, and for their continuations.
   * Returns false at the deadline. It does not wait if it is called from one of them.
   */
  public boolean awaitContinuations(Deadline deadline) {
    Completion caller = Completion.current();
    if (caller != null) {
      caller.isClosing = true;
      if (unfinished.contains(caller)) {
        return true;
      }
    }
    // Two executors' continuations that close each other's must not wait for each other.
    Predicate<Completion> isAwaited =
        other -> other.isDue() && !other.isFinished() && !(caller != null && other.isClosing);
    while (unfinished.stream().anyMatch(isAwaited)) {
      if (!unfinished.stream().filter(isAwaited).allMatch(due -> due.awaitFinish(deadline))) {
        return false;
      }
    }
    return true;
  }

  /** Whether no future is left that needs its threads. */
  public boolean isIdle() {
    return unfinished.stream().allMatch(Completion::isFinished);
  }

  /** Any thread, once for each completion. Lock-free, and allocates nothing. */
  void post(Completion completion) {
    posted.push(completion);
    relay.wake();
  }

  /** Whether a future that is not done yet has to be done before this one. */
  boolean owesEarlierThan(Completion completion) {
    return earlierThan(completion)
        .anyMatch(other -> !other.future.isDone() && other.isEventComplete());
  }

  /** This completer's own, of the same queue or timeline, from the latest to the earliest. */
  private Stream<Completion> earlierThan(Completion completion) {
    return Stream.iterate(
            unfinished.lower(completion),
            other -> other != null && other.sharesCounterWith(completion),
            unfinished::lower)
        .filter(other -> other.home == this);
  }

  /** The relay's duty. */
  private long serve() {
    sortPosts();
    Runner current = runner;
    long patience = current == null || current.ended ? 0 : current.nanosUntilStuck();
    if (patience <= 0) {
      Completion first = ready.peek();
      if (first != null && first.needsNoThread()) {
        ready.remove(first);
      }
    }
    if (ready.isEmpty()) {
      return Deadline.FOREVER;
    }
    if (patience > 0) {
      return patience;
    }
    boolean wasIgnored = current != null && current.thread == null;
    startRunner(wasIgnored ? null : usersExecutor);
    if (wasIgnored) {
      warnOnce("has left a task unstarted for five seconds", null);
    }
    return BLOCKED_NANOS;
  }

  /**
   * The events are looked at from the last to the first. If one is found complete, those before it
   * are looked at later, and so are found complete too. The search ends at one that is ready, and
   * that has therefore had the same search made for it.
   */
  private void sortPosts() {
    posted.drainTo(unsorted);
    if (unsorted.isEmpty()) {
      return;
    }
    List<Completion> posts = unsorted.toList();
    posts.sort(Collections.reverseOrder());
    NavigableSet<Completion> found = new TreeSet<>();
    for (Completion post : posts) {
      if (!post.isReady && !found.contains(post)) {
        found.add(post);
        earlierThan(post)
            .takeWhile(other -> !other.isReady || (post.awaitsSettling && !other.awaitsSettling))
            .filter(other -> !other.isReady && other.isEventComplete())
            .forEach(found::add);
      }
    }
    for (Completion completion : found) {
      ready.add(completion);
      completion.isReady = true;
    }
    posts.forEach(Completion::unchain);
  }

  /** The runner is named last, so that a failure here leaves the relay to try again. */
  private void startRunner(@Nullable Executor executor) {
    Runner next = new Runner(executor);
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

  /** One thread's turn at the ready list. */
  private final class Runner {
    /** Null for a helper thread. */
    private final @Nullable Executor executor;

    /** Written by the thread that runs it, after {@code since}. */
    volatile @Nullable Thread thread;

    /** When it was made, or began its present future. Its thread writes it, for the relay. */
    private volatile long since = System.nanoTime();

    /**
     * Set by its thread, which then loads the ready list. The relay adds there, then loads this.
     */
    volatile boolean ended;

    Runner(@Nullable Executor executor) {
      this.executor = executor;
    }

    /** On a helper thread, since a user's executor may block, or run the task at once. */
    void start() {
      if (executor == null) {
        run();
        return;
      }
      try {
        executor.execute(this::run);
      } catch (Throwable rejection) {
        warnOnce("refused a task", rejection);
        run();
      }
    }

    /** Zero or less once it is stuck, and otherwise when to look again. */
    long nanosUntilStuck() {
      Thread running = thread;
      boolean isBusy = running == null || running.getState() == Thread.State.RUNNABLE;
      long age = System.nanoTime() - since;
      if (running == null) {
        return executor != null && age >= UNSTARTED_NANOS ? 0 : Math.max(BLOCKED_NANOS, age / 8);
      }
      long left = (isBusy ? BUSY_NANOS : BLOCKED_NANOS) - age;
      return Math.min(left, BLOCKED_NANOS);
    }

    private void run() {
      since = System.nanoTime();
      thread = Thread.currentThread();
      try {
        Completion next = ready.peek();
        for (int left = BATCH; left > 0 && next != null && runner == this; left--) {
          since = System.nanoTime();
          next.complete();
          if (ready.peek() == next) {
            ready.remove(next);
          }
          if (executor == null) {
            Thread.interrupted(); // One continuation's interrupt is not the next one's business.
          }
          next = ready.peek();
        }
      } catch (OutOfMemoryError heapIsFull) {
        // The completion is still the first in the list, so the next runner repeats it.
      } finally {
        ended = true;
        if (!ready.isEmpty()) {
          relay.wake();
        }
      }
    }
  }
}
