package dev.fenceline.executor.event;

import dev.fenceline.executor.event.Dependency.Kind;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.trace.Mark;
import dev.fenceline.executor.trace.Meter;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Waiter;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value on a line. It settles as it completes.
 *
 * @param line where it lies
 * @param value what that must reach
 * @param mayFail false if it ignores the line's failure
 */
public record LinePoint(Line line, long value, boolean mayFail) implements Leaf {
  @Override
  public boolean isSettled() {
    return line.shown() >= value;
  }

  @Override
  public boolean isComplete() {
    return isSettled();
  }

  @Override
  public boolean isSettling() {
    return line.decided() >= value;
  }

  @Override
  public @Nullable Failure failure() {
    return mayFail ? line.failureAt(value) : null;
  }

  @Override
  public LinePoint ignoringFailure() {
    return new LinePoint(line, value, false);
  }

  @Override
  public boolean isOver() {
    return isReachedOnATimeline() || Leaf.super.isOver();
  }

  @Override
  public Stream<CoveredWork> workLeftBehind() {
    return workPromisedBy(Long.MAX_VALUE);
  }

  /**
   * The work that the value covers, by the promises up to a {@link CoveredWork#lastSerial}. A value
   * that has been reached covers none, whoever else had promised it. A higher promise does not
   * count if its queue first waits for this value, which must then come from somebody else.
   */
  Stream<CoveredWork> workPromisedBy(long serial) {
    return isReachedOnATimeline()
        ? Stream.empty()
        : line.firstPromisesOf(value, serial)
            .filter(promise -> promise.key == value || !SignalSearch.isWaitingFor(promise, this));
  }

  /** The ends of the work before the queued signals that will reach the value first. */
  Stream<Leaf> signallers() {
    return CoveredWork.ends(line.firstPromisesOf(value, Long.MAX_VALUE));
  }

  /** Those that have not settled, and are not themselves waiting for this value. */
  public List<Leaf> workToWaitFor() {
    return CoveredWork.ends(workLeftBehind()).filter(end -> !end.isSettled()).toList();
  }

  /** The action runs as a queue is next given a signal that will reach the value. */
  public Waiter whenPromised(Runnable action) {
    return line.promised.add(value, action);
  }

  @Override
  public Dependency.Reader dependencies() {
    Kind kind = isSettled() ? Kind.COVERS : Kind.AWAITS;
    // The origin is read first, since it is listed as a promise before it is cleared.
    Stream<Dependency> ofStage =
        Stream.ofNullable(line.origin)
            .flatMap(origin -> origin.leaves().stream())
            .map(leaf -> new Dependency(leaf, leaf.mayFail() ? kind : Kind.AWAITS_SETTLED));
    Stream<Leaf> promised = isReachedOnATimeline() ? Stream.empty() : signallers();
    Iterator<Dependency> unread =
        Stream.concat(ofStage, promised.map(leaf -> new Dependency(leaf, kind))).iterator();
    return (position, action) -> unread.forEachRemaining(action);
  }

  @Override
  public Object dependencyKey() {
    return mark();
  }

  @Override
  public AtomicReference<@Nullable Object> futureOrder() {
    return line.futureOrder;
  }

  @Override
  public Leaf origin() {
    return StageChain.originOf(this);
  }

  @Override
  public Waiter whenSettling(Runnable action) {
    return line.settling.add(value, action);
  }

  @Override
  public Waiter whenSettled(Runnable action) {
    return line.settled.add(value, action);
  }

  @Override
  public Waiter whenComplete(Runnable action) {
    return whenSettled(action);
  }

  @Override
  public boolean coversWork() {
    return line.coversWork;
  }

  @Override
  public Mark mark() {
    return new Mark(line.identity, coversWork() ? "" : "timeline", line.name, value);
  }

  @Override
  public @Nullable Meter meter() {
    return null;
  }

  @Override
  public Parker parker() {
    return line.parker;
  }

  @Override
  public <X extends RuntimeException> X collect(Failure failure, ExceptionFactory<X> exceptions) {
    return failure.collect(line.name, exceptions);
  }

  @Override
  public String toString() {
    return coversWork()
        ? line.name
        : "timeline %s, value %d (now %d)".formatted(Text.quote(line.name), value, line.value());
  }

  private boolean isReachedOnATimeline() {
    return !coversWork() && line.value() >= value;
  }
}
