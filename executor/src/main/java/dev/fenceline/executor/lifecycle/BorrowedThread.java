package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.HostRunner;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A device's own thread in the place of one of the {@link WorkerPool}'s. It may never call again,
 * so whoever finds it between two turns can take its place away.
 *
 * <pre>
 *   in a turn &lt;--&gt; between turns --(the executor stops, or the device hands it back)--&gt; gone
 * </pre>
 *
 * <p>An ending worker tries that after the stop has been stored. The thread ends its turn and then
 * looks for the stop. So one of the two takes the place away.
 */
final class BorrowedThread {
  private enum State {
    BETWEEN_TURNS,
    IN_A_TURN,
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
    if (!state.compareAndSet(State.BETWEEN_TURNS, State.IN_A_TURN)) {
      if (state.get() == State.GONE) {
        return false;
      }
      throw new IllegalStateException(
          "a hardware queue is in a turn already: run its turns on one thread, outside commands");
    }
    try {
      runner.setBorrowedThread(Thread.currentThread());
      boolean isDue = runner.isTurnDue();
      if (isDue) {
        futures.runInside(turn);
      }
      return isDue;
    } finally {
      state.set(State.BETWEEN_TURNS);
      endIfUnneeded();
    }
  }

  /**
   * Any thread. This stores the thread and then loads the state, while {@link #endIfUnneeded}
   * stores the state and then clears the thread. So a place that is gone keeps no thread.
   */
  void onBrought(Thread thread) {
    runner.setBorrowedThread(thread);
    if (state.get() == State.GONE) {
      runner.setBorrowedThread(null);
    }
  }

  /** Any thread: whether the device has neither named this thread nor handed its place back. */
  boolean hasNotStarted() {
    return !runner.isBorrowed() && state.get() == State.BETWEEN_TURNS;
  }

  void handBack() {
    isHandedBack = true;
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
}
