package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.event.Point;
import dev.fenceline.queues.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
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
  private final List<Waiter> promiseWaiters = new ArrayList<>();

  /** The values that have been promised since the last look. A signalling thread adds to it. */
  private Queue<LinePoint> promised = new ConcurrentLinkedQueue<>();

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
    for (LinePoint value = promised.poll(); value != null; value = promised.poll()) {
      lend(value);
    }
  }

  /** Takes back all its loans. */
  public void withdraw() {
    if (source == null) {
      return;
    }
    source = null;
    firstObstacle = null;
    promiseWaiters.forEach(Waiter::cancel);
    promiseWaiters.clear();
    promised = new ConcurrentLinkedQueue<>(); // An action that has been picked may still run.
    for (Loans.Loan loan : loans) {
      if (loan.withdraw()) {
        notices.execute(loan.borrower().onChange);
      }
    }
    loans.clear();
  }

  private void lend(Leaf leaf) {
    Leaf origin = leaf.origin();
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

  /** It registers and then reads the promises, which pairs with {@code Line.promise}. */
  private void lendToSignallers(LinePoint value) {
    Queue<LinePoint> news = promised;
    Waiter waiter =
        value.whenPromised(
            () -> {
              news.add(value);
              lookAgain.run();
            });
    List<Leaf> signallers = value.signallers().toList();
    if (signallers.isEmpty()) {
      promiseWaiters.add(waiter);
    } else {
      waiter.cancel();
      signallers.forEach(this::lend);
    }
  }
}
