package dev.fenceline.proofs.soak;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.SoftwareQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;

/**
 * One queue, from its opening to its closing, and the random things that its producer does to it.
 */
final class Tenant {
  private final SoftwareQueue<Runnable> queue;
  private final Board board;
  private final SplittableRandom random;
  private final List<Tally> tallies = new ArrayList<>();
  private Tally tally = new Tally(null);

  Tenant(SoftwareQueue<Runnable> queue, Board board, SplittableRandom random) {
    this.queue = queue;
    this.board = board;
    this.random = random;
    tallies.add(tally);
  }

  /** Tries to enqueue about that many commands, closes the queue, and returns how many ran. */
  long live(long commands) {
    for (long left = commands; left > 0; ) {
      int burst = (int) Math.min(left, 1 + random.nextInt(1024));
      left -= burst;
      try {
        for (int i = 0; i < burst; i++) {
          enqueue(false, null);
        }
        doSomethingElse();
      } catch (CommandFailedException failure) {
        recover(failure);
      } catch (InterruptedException | CancellationException interrupted) {
        Thread.interrupted();
        board.count(Board.Incident.INTERRUPT);
      }
    }
    return close();
  }

  private void doSomethingElse() throws InterruptedException {
    switch (random.nextInt(24)) {
      case 0 -> enqueue(true, null);
      case 1, 2 -> board.post(new Tally.Promise(queue.record(), tally, tally.accepted));
      case 3, 4 -> waitForAnother();
      case 5 -> queue.fence();
      case 6 -> synchronize(Duration.ofDays(1));
      case 7, 8 -> synchronize(Duration.ofNanos(random.nextInt(200_000)));
      case 9 -> enqueueInTime(Duration.ofNanos(random.nextInt(50_000)));
      default -> {}
    }
  }

  private void enqueue(boolean fails, Tally.Promise awaited) {
    queue.enqueue(tally.next(fails, awaited));
    tally.accepted++;
  }

  private void enqueueInTime(Duration timeout) throws InterruptedException {
    if (queue.tryEnqueue(tally.next(false, null), timeout)) {
      tally.accepted++;
    } else {
      board.count(Board.Incident.TIMEOUT);
    }
  }

  private void waitForAnother() {
    Tally.Promise promise = board.anyPromise(random);
    if (promise != null) {
      queue.waitFor(promise.event());
      board.count(Board.Incident.WAIT);
      enqueue(false, promise);
    }
  }

  private void synchronize(Duration timeout) throws InterruptedException {
    if (queue.synchronize(timeout)) {
      Breach.require(tally.ran == tally.accepted, "G2: a synchronize returned early");
    } else {
      board.count(Board.Incident.TIMEOUT);
    }
  }

  private void recover(CommandFailedException failure) {
    countFailure(failure);
    Breach.require(queue.reset().isPresent(), "G7: a failed queue had nothing to reset");
    tally = new Tally(tally);
    tallies.add(tally);
  }

  private long close() {
    try {
      queue.close();
    } catch (CommandFailedException failure) {
      countFailure(failure);
    }
    long accepted = tallies.stream().mapToLong(each -> each.accepted).sum();
    long ran = tallies.stream().mapToLong(each -> each.ran).sum();
    Breach.require(
        accepted == ran + queue.stats().skipped(),
        "G7: a command neither ran nor was counted as skipped");
    board.count(Board.Incident.QUEUE);
    return ran;
  }

  private void countFailure(CommandFailedException failure) {
    boolean cancelled = failure.getCause() instanceof CancellationException;
    if (!cancelled && !(failure.getCause() instanceof Tally.Planned)) {
      Breach.report(failure);
    }
    board.count(cancelled ? Board.Incident.CANCEL : Board.Incident.FAILURE);
  }
}
