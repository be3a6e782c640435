package dev.fenceline.executor.event;

import dev.fenceline.queues.Counter;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.MpscStack;
import dev.fenceline.queues.Waiter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The futures of one queue's commands, which are completed in batches (G12).
 *
 * <p>Such a future registers no waiter. Its producer lists it before publishing the slot, so it is
 * listed before that slot or any later one can settle. The {@link Completion} of each event in the
 * queue first completes the listed futures that the event covers, which keeps all in queue order.
 *
 * <p>A <em>trigger</em> is such a completion with no user. One is kept waiting at or before the
 * first listed future. Having done its part, it starts the next as far on as the queue has settled,
 * so that the busier the helper is, the larger its batches become.
 *
 * <p>A producer publishes its slot and then looks for a trigger that is not spent. A trigger marks
 * itself spent and then looks for accepted futures. So one of the two starts the next trigger.
 *
 * <p>A slot is free once its command has ended, so the capacity alone would let futures pile up
 * behind slow continuations. Producers therefore also ask whether the helpers have fallen behind.
 */
public final class CommandFutures {
  private static final Comparator<CommandCompletion<?>> BY_END =
      (one, other) -> Long.compare(one.end, other.end);

  /** How many futures a helper completes for each time that it takes the lock. */
  private static final int LONGEST_RUN = 64;

  /** How many futures may wait for a helper before their producers are held back. */
  private static final int LONGEST_BACKLOG = 1 << 16;

  private static final long NO_POSITION = -1;

  /** How many futures have been listed. Producers raise it. */
  private final AtomicLong listed = new AtomicLong();

  /** How many of those are done and no longer listed. It is raised under the lock. */
  private final Counter forgotten = new Counter(0);

  /** Has an action run on a helper, after the futures up to a leaf. */
  private final BiConsumer<Leaf, Runnable> startTrigger;

  /** Pushed to by producers, and emptied under the lock. */
  private final MpscStack<CommandCompletion<?>> added = new MpscStack<>();

  /** Only helpers take it, and never around a continuation. */
  private final ReentrantLock lock = new ReentrantLock();

  /** Guarded by the lock. A future stays here until it is done. */
  private final IntrusiveList<CommandCompletion<?>> sorted = new IntrusiveList<>();

  /**
   * No sorted future ends before this. It is written under the lock, and is zero from before the
   * stack is emptied. That pairs with {@link #mayHaveAnyUpTo}, which loads the stack first.
   */
  private final AtomicLong firstEnd = new AtomicLong(Long.MAX_VALUE);

  /** Any thread stores a trigger once it has started it, so whoever finds one can rely on it. */
  private volatile @Nullable Trigger latest;

  CommandFutures(BiConsumer<Leaf, Runnable> startTrigger) {
    this.startTrigger = startTrigger;
  }

  /** Those of the queue that a leaf lies in. */
  public static CommandFutures of(Leaf leaf, FutureCompleter completer) {
    FutureOrder order = FutureOrder.of(leaf);
    CommandFutures made =
        new CommandFutures((at, action) -> Completion.startTrigger(at, completer, action));
    CommandFutures earlier = order.commands.compareAndExchange(null, made);
    return earlier != null ? earlier : made;
  }

  /** A producer, before it publishes the slot. Lock-free, and allocates nothing. */
  public void add(CommandCompletion<?> command) {
    listed.incrementAndGet();
    added.push(command);
  }

  /**
   * Whether too many futures are waiting for a helper.
   *
   * @param unsettled the most that can be listed while their commands have not ended
   */
  public boolean isBehind(int unsettled) {
    return forgotten.get() < forgottenWhenCaughtUp(unsettled);
  }

  /** Runs an action that must not block, here or on a helper, once the helpers have caught up. */
  public Waiter whenCaughtUp(int unsettled, Runnable action) {
    return forgotten.whenReached(forgottenWhenCaughtUp(unsettled), action);
  }

  /**
   * Whether the current thread must not wait for the helpers. A command may not block, and a
   * continuation would hold up the very threads that have to catch up.
   */
  public static boolean mustNotWaitHere() {
    return Role.isService() || Completion.current() != null;
  }

  /**
   * Whether the backlog is twice what producers that can wait ever reach. Those that must not wait
   * have then to be stopped in another way: their work is paused, so that it fills its room.
   */
  public boolean isFarBehind(int unsettled) {
    return isBehind(unsettled + LONGEST_BACKLOG);
  }

  /** Like {@link #whenCaughtUp}, for the end of that pause. */
  public void whenNotFarBehind(int unsettled, Runnable action) {
    Waiter unused = whenCaughtUp(unsettled + LONGEST_BACKLOG, action);
  }

  private long forgottenWhenCaughtUp(int unsettled) {
    return listed.get() - unsettled - LONGEST_BACKLOG;
  }

  /** Makes sure that a trigger will come to a listed command, if the queue has accepted it. */
  public void watch(CommandCompletion<?> command) {
    Trigger seen = latest;
    if (seen != null && seen.position <= command.end && !seen.isSpent) {
      return;
    }
    Leaf leaf = command.nextTrigger();
    if (leaf != null) {
      Trigger trigger = new Trigger(leaf.mark().value());
      startTrigger.accept(leaf, trigger);
      latest = trigger;
    }
  }

  /** Any thread. Lock-free. False only if every future up to the position is done. */
  boolean mayHaveAnyUpTo(long position) {
    return !added.isEmpty() || firstEnd.get() <= position;
  }

  /**
   * For a helper: completes the futures that a complete leaf covers. Returns false if it had to
   * stop first.
   */
  boolean completeUpTo(Leaf leaf, CommandCursor cursor, BooleanSupplier mustStop) {
    long position = leaf.mark().value();
    boolean isSettled = leaf.isSettled();
    List<CommandCompletion<?>> run = new ArrayList<>();
    firstOfAll();
    while (replaceWithNext(run, position)) {
      for (int i = 0; i < run.size(); i++) {
        boolean isDue = isSettled || run.get(i).isEventComplete();
        if (!isDue || mustStop.getAsBoolean()) {
          replaceWithNext(run.subList(0, i), NO_POSITION);
          return !isDue;
        }
        cursor.complete(run.get(i));
      }
    }
    return true;
  }

  /**
   * Forgets a run of futures that are done, and fills it with the first ones up to a position.
   * Returns false if there are none.
   */
  private boolean replaceWithNext(List<CommandCompletion<?>> run, long position) {
    lock.lock();
    try {
      forget(run);
      run.clear();
      for (CommandCompletion<?> next = publishFirst();
          next != null && next.end <= position && run.size() < LONGEST_RUN;
          next = sorted.after(next)) {
        run.add(next);
      }
      return !run.isEmpty();
    } finally {
      lock.unlock();
    }
  }

  /** A runner that has been replaced may come with futures that its successor has forgotten. */
  private void forget(List<CommandCompletion<?>> done) {
    int count = 0;
    for (int i = 0; i < done.size(); i++) {
      count += done.get(i).isLinked() ? 1 : 0;
      done.get(i).unlink();
    }
    if (count > 0) {
      forgotten.advanceTo(forgotten.get() + count);
    }
  }

  /** Only a shared queue's producers push out of order, and as a rule by a few places. */
  private @Nullable CommandCompletion<?> firstOfAll() {
    lock.lock();
    try {
      firstEnd.set(0);
      added.drainInOrder(sorted, BY_END);
      return publishFirst();
    } finally {
      lock.unlock();
    }
  }

  private @Nullable CommandCompletion<?> publishFirst() {
    CommandCompletion<?> first = sorted.first();
    firstEnd.setRelease(first == null ? Long.MAX_VALUE : first.end);
    return first;
  }

  /** Its completion runs it, perhaps more than once, after the futures up to its position. */
  private final class Trigger implements Runnable {
    final long position;

    /** Set by the helper that runs it, before that empties the stack. */
    volatile boolean isSpent;

    Trigger(long position) {
      this.position = position;
    }

    @Override
    public void run() {
      isSpent = true;
      CommandCompletion<?> first = firstOfAll();
      if (first != null) {
        watch(first);
      }
    }
  }
}
