package dev.fenceline.jmh;

import dev.fenceline.queues.PaddedLong;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The threads at a barrier. The benchmark's own is the first, and the others keep up with it. */
@State(Scope.Thread)
public abstract class Parties {
  interface Party {
    void await() throws Exception;
  }

  private final List<FutureTask<Long>> others = new ArrayList<>();

  /** The benchmark's thread sets it before that round, and the others read it after each. */
  private final PaddedLong lastRound = new PaddedLong(0);

  /** Threads outside the barrier that keep a core busy. */
  @Param({"0", "2"})
  public int busyThreads;

  private final List<Thread> busy = new ArrayList<>();

  private Party own = () -> {};
  private long rounds;

  abstract List<Party> newParties();

  @Setup(Level.Iteration)
  public void start() {
    List<Party> parties = newParties();
    own = parties.get(0);
    rounds = 0;
    lastRound.set(Long.MAX_VALUE);
    others.clear();
    busy.clear();
    for (int i = 0; i < busyThreads; i++) {
      busy.add(new Thread(this::keepBusy, "busy"));
    }
    busy.forEach(Thread::start);
    for (Party party : parties.subList(1, parties.size())) {
      FutureTask<Long> task = new FutureTask<>(() -> keepUp(party, lastRound));
      others.add(task);
      new Thread(task, "party").start();
    }
  }

  @TearDown(Level.Iteration)
  public void stop() throws Exception {
    lastRound.set(rounds + 1);
    round();
    for (Thread other : busy) {
      other.join();
    }
    for (FutureTask<Long> other : others) {
      if (other.get() != rounds) {
        throw new IllegalStateException(
            "a party took " + other.get() + " of " + rounds + " rounds");
      }
    }
  }

  private void keepBusy() {
    while (lastRound.get() == Long.MAX_VALUE) {
      Thread.onSpinWait();
    }
  }

  void round() throws Exception {
    own.await();
    rounds++;
  }

  private static long keepUp(Party party, PaddedLong lastRound) throws Exception {
    long taken = 0;
    do {
      party.await();
    } while (++taken < lastRound.get());
    return taken;
  }
}
