package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Waiter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lends high priority to the work that one queue or key is waiting for. For one thread at a time.
 *
 * <p>A queue lends while a wait holds it, if it is high or that wait lies within a loan of its own.
 * So a loan passes through any number of hops, one alert at a time, and is taken back in the same
 * way when the wait is met or dropped. A loan ends at the awaited point. For a timeline's value it
 * goes to the work before the queued signal, as soon as there is one.
 */
public final class PriorityLender {
  private final Runnable lookAgain;
  private final Executor notices;
  private final List<Loans.Loan> loans = new ArrayList<>();

  /** For each awaited timeline value or stage, what tells that other work may stand before it. */
  private final Map<Leaf, Waiter> watches = new HashMap<>();

  /** Those whose watch has fired since the last look. Any thread adds to it. */
  private Queue<Leaf> changed = new ConcurrentLinkedQueue<>();

  private @Nullable Point source;
  private @Nullable Leaf firstObstacle;

  /**
   * Makes a lender with no loans.
   *
   * @param lookAgain has {@link #lendTo} called again; any thread may run it
   * @param notices runs the action that tells a borrower, now or once the caller has unlocked
   */
  public PriorityLender(Runnable lookAgain, Executor notices) {
    this.lookAgain = lookAgain;
    this.notices = notices;
  }

  /** Call this at each look at a wait that is not met. */
  @SuppressWarnings("ReferenceEquality")
  public void lendTo(Point awaited) {
    Leaf first = awaited.firstUnsettled(leaf -> true);
    if (awaited != source) {
      withdraw();
      source = awaited;
      List<Leaf> obstacles = new ArrayList<>();
      awaited.firstUnsettled(leaf -> !obstacles.add(leaf));
      obstacles.forEach(this::lend);
    } else if (first != null && first != firstObstacle) {
      lend(first); // A settled() event shows its obstacles one at a time.
    }
    firstObstacle = first;
    for (Leaf leaf = changed.poll(); leaf != null; leaf = changed.poll()) {
      lend(leaf);
    }
  }

  /** Takes back all its loans. */
  public void withdraw() {
    if (source == null) {
      return;
    }
    source = null;
    firstObstacle = null;
    watches.values().forEach(Waiter::cancel);
    watches.clear();
    changed = new ConcurrentLinkedQueue<>(); // An action that has been picked may still run.
    for (Loans.Loan loan : loans) {
      if (loan.withdraw()) {
        notices.execute(loan.borrower().onChange);
      }
    }
    loans.clear();
  }

  @SuppressWarnings("ReferenceEquality")
  private void lend(Leaf leaf) {
    Leaf origin = leaf.origin();
    if (origin != leaf) {
      watch(leaf, origin::whenComplete); // A stage shows its obstacles one at a time too.
    }
    if (origin instanceof MonitoredPoint point) {
      Loans borrower = point.isSettled() ? null : point.owner().loans();
      if (borrower != null) {
        loans.add(borrower.add(point));
        notices.execute(borrower.onChange);
      }
    } else if (origin instanceof LinePoint value && !value.coversWork() && !value.isSettled()) {
      lendToSignallers(value);
    }
  }

  /**
   * It registers and then reads the promises, which pairs with {@code Line.promise}. A signal may
   * be taken back, or placed later than it was promised, so it looks again once that work is done.
   */
  private void lendToSignallers(LinePoint value) {
    watch(value, value::whenPromised);
    List<Leaf> signallers = value.workToWaitFor();
    if (!signallers.isEmpty()) {
      watch(value, signallers.get(0)::whenSettled);
      signallers.forEach(this::lend);
    }
  }

  /** Has a leaf lent to again at some news, in place of any earlier news. */
  private void watch(Leaf leaf, Function<Runnable, Waiter> news) {
    Queue<Leaf> list = changed;
    Waiter waiter =
        news.apply(
            () -> {
              list.add(leaf);
              lookAgain.run();
            });
    Waiter earlier = watches.put(leaf, waiter);
    if (earlier != null) {
      earlier.cancel();
    }
  }
}
