package dev.fenceline.executor.keyed;

import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.trace.Mark;
import dev.fenceline.executor.trace.Meter;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Waiter;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A point in a key, which covers the tasks and waits before it.
 *
 * @param owner the key
 * @param position how many of those there are
 * @param epoch decides its outcome
 * @param mayFail false if it ignores that
 */
record KeyPoint(KeyProgress owner, long position, KeyEpoch epoch, boolean mayFail)
    implements MonitoredPoint {
  @Override
  public boolean isSettled() {
    return owner.settled() >= position;
  }

  @Override
  public boolean isSettling() {
    return owner.settling() >= position;
  }

  @Override
  public boolean isComplete() {
    return isSettled() || (mayFail && epoch.stop.completes(position));
  }

  /** Every wait that is passed asks this, so the usual answer allocates nothing. */
  @Override
  public boolean isOver() {
    return isSettled() && (epoch.sources.isEmpty() || MonitoredPoint.super.isOver());
  }

  @Override
  public @Nullable Failure failure() {
    return mayFail ? epoch.failureBefore(position) : null;
  }

  @Override
  public boolean isSkipping() {
    return epoch.failureBefore(Long.MAX_VALUE) != null;
  }

  @Override
  public boolean isRunByCurrentThread() {
    return owner.isRunByCurrentThread();
  }

  @Override
  public Waiter whenSettling(Runnable action) {
    return owner.settlingWaiters.add(position, action);
  }

  @Override
  public Waiter whenSettled(Runnable action) {
    return owner.settledWaiters.add(position, action);
  }

  @Override
  public Waiter whenComplete(Runnable action) {
    return owner.settledWaiters.add(position, this, action);
  }

  @Override
  public boolean coversWork() {
    return true;
  }

  @Override
  public KeyPoint ignoringFailure() {
    return new KeyPoint(owner, position, epoch, false);
  }

  @Override
  public Stream<CoveredWork> workLeftBehind() {
    return epoch.sources.before(position);
  }

  @Override
  public Dependency.Reader dependencies() {
    return new WaitReader(epoch);
  }

  @Override
  public Object dependencyKey() {
    return epoch;
  }

  @Override
  public AtomicReference<@Nullable Object> futureOrder() {
    return owner.futureOrder;
  }

  @Override
  public Parker parker() {
    return owner.parker();
  }

  @Override
  public <X extends RuntimeException> X collect(Failure failure, ExceptionFactory<X> exceptions) {
    return failure.collect(owner.knownName(), exceptions);
  }

  @Override
  public Mark mark() {
    return new Mark(owner.identity(), "key", owner.knownName(), position);
  }

  @Override
  public @Nullable Meter meter() {
    return null;
  }

  @Override
  public String toString() {
    return owner + ", position " + position;
  }

  /** A wait moves from the epoch's waits to its sources, and those are read in the same order. */
  private static final class WaitReader implements Dependency.Reader {
    private final KeyEpoch epoch;

    /** The waits before this position have been read. */
    private long start;

    WaitReader(KeyEpoch epoch) {
      this.epoch = epoch;
    }

    @Override
    public void readUpTo(long end, Consumer<Dependency> action) {
      if (end <= start) {
        return;
      }
      epoch.waits.stream()
          .takeWhile(placed -> placed.position() < end)
          .filter(placed -> placed.position() >= start)
          .flatMap(placed -> ((Wait) placed.directive()).source().leaves().stream())
          .map(
              leaf ->
                  new Dependency(
                      leaf,
                      leaf.mayFail() ? Dependency.Kind.AWAITS : Dependency.Kind.AWAITS_SETTLED))
          .forEach(action);
      epoch
          .sources
          .between(start, end)
          .forEach(leaf -> action.accept(new Dependency(leaf, Dependency.Kind.COVERS)));
      start = end;
    }
  }
}
