package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNullElse;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.FailureRequest;
import dev.fenceline.executor.core.Loans;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.PendingBatches;
import dev.fenceline.executor.core.Placement;
import dev.fenceline.executor.core.PriorityLender;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.monitor.Labels;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Waiter;
import dev.fenceline.queues.Waiters;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How far a key has settled, and who waits for that. Its positions count from when this was made.
 * The lock's holder writes it, and any thread may read it with no lock, as events and monitors do.
 */
final class KeyProgress implements Monitored {
  final KeyQueue queue;
  final Waiters settlingWaiters = new Waiters(this::settling);
  final Waiters settledWaiters = new Waiters(this::settled);

  /** Set once, by the first thread that makes a future of one of its events. */
  final AtomicReference<@Nullable Object> futureOrder = new AtomicReference<>();

  volatile KeyEpoch epoch = new KeyEpoch(new KeyEpoch.Stop());
  volatile long tail;

  /** The key's text. Any thread writes it, and none calls the user's code for it under the lock. */
  volatile @Nullable String name;

  // Guarded by the lock.
  boolean isHeld;
  private @Nullable Waiter watch;
  private @Nullable PriorityLender lender;

  private final KeyScheduler scheduler;
  private final Object identity = new Object();

  /** Set by the first lender, before its alert. */
  private final AtomicReference<@Nullable Loans> loans = new AtomicReference<>();

  /** Raised just before {@link #settled}: see {@link Leaf#whenSettling}. */
  private volatile long settling;

  /** Its store pairs with the load of a waiter that has just registered. */
  private volatile long settled;

  KeyProgress(KeyScheduler scheduler, KeyQueue queue) {
    this.scheduler = scheduler;
    this.queue = queue;
    this.tail = queue.size;
  }

  /** The lock's holder only. It must have {@link #wakeWaiters} follow, once it has unlocked. */
  void settle(long position) {
    settling = position;
    settlingWaiters.release(position);
    settled = position;
  }

  void wakeWaiters() {
    settledWaiters.release(settled);
  }

  long settling() {
    return settling;
  }

  /**
   * The lock's holder only: has the key looked at again once a leaf is complete, or with null
   * never.
   */
  void watch(@Nullable Leaf obstacle) {
    if (watch != null) {
      watch.cancel();
    }
    watch = obstacle == null ? null : obstacle.whenComplete(this::alert);
  }

  /**
   * The lock's holder only: lends high priority to the source of a wait, or with null to nothing.
   */
  void lendTo(@Nullable Point source, Executor notices) {
    if (source != null) {
      if (lender == null) {
        lender = new PriorityLender(this::alert, notices);
      }
      lender.lendTo(source);
    } else if (lender != null) {
      lender.withdraw();
    }
  }

  /** The lock's holder only. */
  void readLoans() {
    Loans lent = loans.get();
    if (lent != null) {
      lent.read();
    }
  }

  /** The lock's holder only: whether its next task has been lent high priority. */
  boolean isWithinALoan() {
    Loans lent = loans.get();
    return lent != null && settled < lent.end();
  }

  /** Calls no user's code. */
  String knownName() {
    return requireNonNullElse(name, queue.key.getClass().getName());
  }

  boolean isRunByCurrentThread() {
    return scheduler.context.jobs().hasBorrowedCurrentThread();
  }

  @Override
  public String name() {
    if (name == null) {
      name = Labels.askAHelper(futures(), queue.key);
    }
    return knownName();
  }

  @Override
  public Object identity() {
    return identity;
  }

  @Override
  public Placement placement() {
    return scheduler.context.placement();
  }

  @Override
  public FutureCompleter futures() {
    return scheduler.context.futures();
  }

  @Override
  public long settled() {
    return settled;
  }

  @Override
  public long acceptedTail() {
    return tail;
  }

  @Override
  public boolean isComplete() {
    return settled >= tail || epoch.stop.completes(tail);
  }

  @Override
  public boolean isFilled() {
    return true;
  }

  @Override
  public boolean isStuck() {
    return epoch.stop.isGivenUp && settled < tail;
  }

  @Override
  public boolean isPaused() {
    return scheduler.futures.isFarBehind();
  }

  @Override
  public boolean skips(long position) {
    return epoch.failureBefore(position + 1) != null;
  }

  @Override
  public Object newestEpoch() {
    return epoch.stop;
  }

  @Override
  public boolean mayHaveDirectives() {
    return !epoch.waits.isEmpty();
  }

  @Override
  public @Nullable Placed firstDirective() {
    return epoch.waits.peek();
  }

  @Override
  public List<Leaf> obstaclesTo(Placed placed) {
    List<Leaf> found = new ArrayList<>();
    ((Wait) placed.directive()).source().firstIncomplete(leaf -> !found.add(leaf));
    return found;
  }

  @Override
  public @Nullable EnqueueSite siteAt(long position) {
    return null;
  }

  @Override
  public List<PendingBatches> pendingBatches() {
    return scheduler.context.jobs().pendingBatches();
  }

  @Override
  public Failure failureAt(long position, FaultKind kind, Throwable cause) {
    return Failure.of(name(), Fault.ofAKey(kind, cause)).movedTo(position);
  }

  @Override
  public void requestFailure(FailureRequest request) {
    scheduler.fail(this, request);
  }

  @Override
  public boolean await(Point point, Deadline deadline) throws InterruptedException {
    return Awaiter.await(point, deadline);
  }

  @Override
  public @Nullable Loans loans() {
    return scheduler.options.isHigh()
        ? null
        : loans.updateAndGet(seen -> seen != null ? seen : new Loans(this::alert));
  }

  @Override
  public String toString() {
    return "key %s of %s".formatted(Text.quote(name()), scheduler);
  }

  Parker parker() {
    return scheduler.context.settings().parker();
  }

  private void alert() {
    scheduler.alert(queue);
  }
}
