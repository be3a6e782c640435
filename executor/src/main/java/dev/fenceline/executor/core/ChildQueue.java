package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A hidden queue through which a {@link CompoundStep} of its parent sends commands to the device,
 * one batch at a time. So those commands get all that a queue's do: fair turns, a window, a trace.
 * No close, drain or synchronize sees a child, since each covers it through the parent's slot.
 *
 * <p>Its device's custodian is the step's business: a child neither holds nor drops a command. For
 * one thread at a time, unless stated.
 */
public final class ChildQueue<C> {
  public static final int CAPACITY = 4096;

  public final QueueControl<C> control;
  private final QueueState<C> state;
  private final SoleProducer<C> producer;

  /** The device adds to it, before it returns the command. */
  private final Queue<Failure> failures;

  /** The end of the batch that is out, or null. Any thread may load it. */
  private volatile @Nullable QueuePoint end;

  private long start;
  private long skippedBefore;
  private @Nullable PriorityLender lender;

  /**
   * How a batch has ended.
   *
   * @param taken how many of its commands the device took; the others were skipped
   * @param failures what was thrown, by the index of the command
   */
  public record Outcome(int taken, Map<Integer, Throwable> failures) {}

  /** The queue must add each of its failures to those given. */
  public ChildQueue(QueueControl<C> control, Queue<Failure> failures) {
    this.control = control;
    this.failures = failures;
    this.state = control.state;
    this.producer = new SoleProducer<>(control);
  }

  /** Any thread. */
  public boolean isBusy() {
    return end != null;
  }

  /** The position that the next batch begins at. */
  public long nextPosition() {
    return state.acceptedTail();
  }

  /**
   * Sends a batch to a child that is not busy. Returns false if the executor has ended.
   *
   * @param labels gives a trace the label of each command, by its index
   * @param onSettled runs once, and must not block
   */
  public boolean trySend(List<C> commands, IntFunction<Object> labels, Runnable onSettled) {
    start = state.acceptedTail();
    skippedBefore = state.progress.skipped();
    long sentAt = state.meter.track == null ? 0 : System.nanoTime();
    if (!tryAppend(commands)) {
      return false;
    }
    QueuePoint point = new QueuePoint(state, start + commands.size(), null, null);
    end = point;
    for (int i = 0; state.meter.track != null && i < commands.size(); i++) {
      state.meter.track.enqueued(sentAt, start + i, labels.apply(i));
    }
    control.dispatcher.wake(); // Its thread may be lingering. This one must not call the device.
    point.whenSettled(onSettled);
    return true;
  }

  /** Returns null unless a batch is out and has settled. The child is then free for the next. */
  public @Nullable Outcome pollOutcome() {
    QueuePoint point = end;
    if (point == null || !point.isSettled()) {
      return null;
    }
    setLent(false);
    end = null;
    Map<Integer, Throwable> thrown = failures.isEmpty() ? Map.of() : new HashMap<>();
    for (Failure failure = failures.poll(); failure != null; failure = failures.poll()) {
      thrown.put((int) (failure.position() - start), failure.fault().cause());
    }
    resetIfFailed();
    long skipped = state.progress.skipped() - skippedBefore;
    return new Outcome((int) (point.position - start - skipped), thrown);
  }

  /** Has the batch that is out, if any, run at high priority or at the child's own. */
  public void setLent(boolean isLent) {
    QueuePoint point = end;
    if (isLent && point != null) {
      if (lender == null) {
        lender = new PriorityLender(() -> {}, Runnable::run);
      }
      lender.lendTo(point);
    } else if (lender != null) {
      lender.withdraw();
    }
  }

  /** Any thread. A late call may meet a later batch, whose commands then come back as skipped. */
  public void cancelAnyBatch() {
    if (isBusy()) {
      control.cancel();
    }
  }

  /**
   * After a cancel: tells the watchdog that its batch may never end, and so excuses no neighbour.
   */
  public void giveUpBatch() {
    state.epochAt(start).tryAbandon();
  }

  /** Any thread. */
  void close() {
    control.closeAsync();
  }

  private boolean tryAppend(List<C> commands) {
    while (state.closing.isOpen()) {
      try {
        requireNonNull(producer.tryAdd(Entry.ofCommands(commands)));
        return true;
      } catch (RuntimeException refusal) {
        if (!resetIfFailed() && state.closing.isOpen()) {
          throw refusal;
        }
      } finally {
        producer.handOver();
      }
    }
    return false;
  }

  private boolean resetIfFailed() {
    try {
      return state.latestEpoch().hasFailed() && control.reset(state.exceptions) != null;
    } catch (IllegalStateException closed) {
      return false; // An abort or a loss has closed it, and has stopped the parent too.
    }
  }
}
