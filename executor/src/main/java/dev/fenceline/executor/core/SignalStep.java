package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.trace.Note;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A queue's signal of a timeline. If it cannot be given, the timeline fails. */
public final class SignalStep implements HostStep {
  private final QueueState<?> queue;
  private final Line timeline;
  private final long value;

  /** Written by the producer, before it publishes the slot. */
  private CoveredWork promise;

  /** The token's holder's own. A full heap may cut the giving short, and no grant comes twice. */
  private boolean isGranted;

  /**
   * From here on the timeline knows of the signal, so enqueue it or call {@link #onRefused} or
   * {@link #onNoRoom}. The point is the end of the queue's work so far, which the timeline's value
   * then covers.
   */
  public SignalStep(QueuePoint earlierWork, Line timeline, long value) {
    timeline.requireForwards(value);
    this.queue = earlierWork.queue;
    this.timeline = timeline;
    this.value = value;
    this.promise = timeline.promise(value, earlierWork);
  }

  /** Other producers' commands may have come in ahead of the signal, and it covers those too. */
  @Override
  public void beforePlacingAt(long position, Epoch epoch) {
    CoveredWork earlier = promise;
    promise = timeline.promise(value, new QueuePoint(queue, position, epoch, null));
    timeline.withdraw(earlier);
  }

  @Override
  public boolean tryPass(Epoch epoch, long position, boolean isDue) {
    isGranted = isGranted || (isDue && epoch.grant(position, position + 1));
    if (isGranted) {
      give(epoch, position);
    } else if (epoch.skips(position)) {
      onSkipped(requireNonNull(epoch.failure()));
    } else {
      return false;
    }
    return true;
  }

  @Override
  public void onSkipped(Failure failure) {
    timeline.fail(failure);
    timeline.withdraw(promise);
  }

  /** A moment sooner it would have been accepted and skipped, so the outcome is the same. */
  @Override
  public void onRefused(RuntimeException refusal, @Nullable Failure stop) {
    boolean hasQueueFailed = !(refusal instanceof IllegalStateException);
    Failure failure = stop != null ? stop : queue.termination();
    if (failure != null) {
      timeline.fail(failure);
    } else if (hasQueueFailed) {
      timeline.fail(Failure.of(timeline.name, Fault.known(FaultKind.TIMELINE, refusal)));
    }
    timeline.withdraw(promise);
  }

  @Override
  public void onNoRoom() {
    timeline.retract(promise);
  }

  /** It waits only for its own queue's earlier slots. */
  @Override
  public @Nullable Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
    return null;
  }

  @Override
  public Note note() {
    return new Note("signal", List.of(), new LinePoint(timeline, value, false).mark());
  }

  @Override
  public String toString() {
    return "a signal of %d to timeline %s".formatted(value, Text.quote(timeline.name));
  }

  private void give(Epoch epoch, long position) {
    try {
      timeline.signal(value);
    } catch (IllegalArgumentException backwards) {
      queue.faults.report(epoch, position, FaultKind.SIGNAL, backwards);
    }
    timeline.withdraw(promise);
  }
}
