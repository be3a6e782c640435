package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ServiceLoop;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A device's own thread in the place of one of the {@link WorkerPool}'s. It may never call again,
 * so whoever finds it between two turns can take its place away.
 *
 * <pre>
 *   in a turn &lt;--&gt; between turns --(the executor stops, or the device hands it back)--&gt; gone
 *   stood in for &lt;-----^
 * </pre>
 *
 * <p>An ending worker tries that after the stop has been stored. The thread ends its turn and then
 * looks for the stop. So one of the two takes the place away.
 */
final class BorrowedThread {
  private enum State {
    BETWEEN_TURNS,
    IN_A_TURN,
    STOOD_IN_FOR,
    GONE
  }

  private final HostRunner<?> runner;
  private final FutureCompleter futures;
  private final Runnable leave;
  private final Runnable startOwnThread;
  private final Runnable turn;

  /** Any thread changes it. That orders one turn before the next, whichever thread runs it. */
  private final AtomicReference<State> state = new AtomicReference<>(State.BETWEEN_TURNS);

  /** Set by the thread that hands the place back, which then tries to take it away. */
  private volatile boolean isHandedBack;

  BorrowedThread(
      HostRunner<?> runner, FutureCompleter futures, Runnable leave, Runnable startOwnThread) {
    this.runner = runner;
    this.futures = futures;
    this.leave = leave;
    this.startOwnThread = startOwnThread;
    Runnable serve = runner::serveOnce;
    this.turn = () -> Role.runAsService(serve);
  }

  boolean runTurn() {
    StackSpace.require();
    State before = state.compareAndExchange(State.BETWEEN_TURNS, State.IN_A_TURN);
    if (before == State.IN_A_TURN) {
      throw new IllegalStateException(
          "a hardware queue is in a turn already: run its turns on one thread, outside commands");
    }
    if (before == State.STOOD_IN_FOR) {
      askForThePlace();
    }
    if (before != State.BETWEEN_TURNS) {
      return false;
    }
    try {
      runner.setBorrowedThread(Thread.currentThread());
      boolean isDue = runner.isTurnDue();
      if (isDue) {
        futures.runInside(turn);
      }
      return isDue;
    } finally {
      endTurn();
    }
  }

  /** For a thread of the executor's: runs the turns until the device's own comes. */
  void standIn() {
    if (!state.compareAndSet(State.BETWEEN_TURNS, State.STOOD_IN_FOR)) {
      return;
    }
    try {
      runner.serveInstead(this::stepAsStandIn);
    } finally {
      endTurn();
    }
  }

  /** Any thread: whether a turn would have something to run. */
  boolean hasWork(boolean countsMovingWork) {
    return runner.tidyAndFindWork() || (countsMovingWork && runner.hasJobsWaiting());
  }

  /** Any thread: whether the device has neither run a turn nor handed its place back. */
  boolean hasNotStarted() {
    return !runner.isBorrowed() && state.get() == State.BETWEEN_TURNS;
  }

  /** Any thread: whether it may take work that moves, which an exclusive queue prevents. */
  boolean takesMovingWork() {
    return !runner.isReserved();
  }

  void handBack() {
    isHandedBack = true;
    runner.wake();
    endIfUnneeded();
  }

  /** Any thread. */
  void endIfUnneeded() {
    boolean isStopping = runner.isStopping();
    if ((isStopping || isHandedBack) && state.compareAndSet(State.BETWEEN_TURNS, State.GONE)) {
      runner.setBorrowedThread(null);
      runner.wake();
      (isStopping ? leave : startOwnThread).run();
    }
  }

  private void endTurn() {
    state.set(State.BETWEEN_TURNS);
    endIfUnneeded();
  }

  /**
   * This stores the thread and then loads the state, while {@link #endIfUnneeded} stores the state
   * and then clears the thread. So a place that is gone keeps no thread.
   */
  private void askForThePlace() {
    runner.setBorrowedThread(Thread.currentThread());
    if (state.get() == State.GONE) {
      runner.setBorrowedThread(null);
    }
    runner.wake();
  }

  private long stepAsStandIn() {
    if (runner.isBorrowed() || isHandedBack) {
      return ServiceLoop.END;
    }
    if (!runner.isTurnDue()) {
      return Deadline.FOREVER;
    }
    runner.serveOnce();
    Thread.interrupted(); // One queue's interrupt is not the next one's business.
    return 0;
  }
}
