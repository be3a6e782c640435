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
final class QueueUser {
  private final SoftwareQueue<Runnable> queue;
  private final SharedState state;
  private final SplittableRandom random;
  private final List<CommandOrder> orders = new ArrayList<>();
  private CommandOrder order = new CommandOrder(null);

  QueueUser(SoftwareQueue<Runnable> queue, SharedState state, SplittableRandom random) {
    this.queue = queue;
    this.state = state;
    this.random = random;
    orders.add(order);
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
        state.count(SharedState.Incident.INTERRUPT);
      }
    }
    return close();
  }

  private void doSomethingElse() throws InterruptedException {
    switch (random.nextInt(24)) {
      case 0 -> enqueue(true, null);
      case 1, 2 -> state.post(new CommandOrder.Promise(queue.record(), order, order.accepted));
      case 3, 4 -> waitForAnother();
      case 5 -> queue.fence();
      case 6 -> synchronize(Duration.ofDays(1));
      case 7, 8 -> synchronize(Duration.ofNanos(random.nextInt(200_000)));
      case 9 -> enqueueInTime(Duration.ofNanos(random.nextInt(50_000)));
      default -> {}
    }
  }

  private void enqueue(boolean fails, CommandOrder.Promise awaited) {
    queue.enqueue(order.next(fails, awaited));
    order.accepted++;
  }

  private void enqueueInTime(Duration timeout) throws InterruptedException {
    if (queue.tryEnqueue(order.next(false, null), timeout)) {
      order.accepted++;
    } else {
      state.count(SharedState.Incident.TIMEOUT);
    }
  }

  private void waitForAnother() {
    CommandOrder.Promise promise = state.anyPromise(random);
    if (promise != null) {
      queue.waitFor(promise.event());
      state.count(SharedState.Incident.WAIT);
      enqueue(false, promise);
    }
  }

  private void synchronize(Duration timeout) throws InterruptedException {
    if (queue.synchronize(timeout)) {
      Violation.require(order.ran == order.accepted, "G2: a synchronize returned early");
    } else {
      state.count(SharedState.Incident.TIMEOUT);
    }
  }

  private void recover(CommandFailedException failure) {
    countFailure(failure);
    Violation.require(queue.reset().isPresent(), "G7: a failed queue had nothing to reset");
    order = new CommandOrder(order);
    orders.add(order);
  }

  private long close() {
    try {
      queue.close();
    } catch (CommandFailedException failure) {
      countFailure(failure);
    }
    long accepted = orders.stream().mapToLong(each -> each.accepted).sum();
    long ran = orders.stream().mapToLong(each -> each.ran).sum();
    Violation.require(
        accepted == ran + queue.stats().skipped(),
        "G7: a command neither ran nor was counted as skipped");
    state.count(SharedState.Incident.QUEUE);
    return ran;
  }

  private void countFailure(CommandFailedException failure) {
    boolean cancelled = failure.getCause() instanceof CancellationException;
    if (!cancelled && !(failure.getCause() instanceof CommandOrder.Planned)) {
      Violation.report(failure);
    }
    state.count(cancelled ? SharedState.Incident.CANCEL : SharedState.Incident.FAILURE);
  }
}
