package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.ExceptionFactory;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the rescue hook, one attempt at a time, on a thread of its own. Alarms that come together
 * share a rescue. Each gets a {@link Budget}, so a faulty hook cannot feed itself.
 */
public final class Rescuer {
  /** Beyond this many, an alarm adds nothing: a rescue is certain to follow it anyway. */
  private static final int MOST_ALARMS = 1024;

  public final MonitorThread monitorThread;
  public final Role role = Role.ofRescue();

  /** Changed by whoever opens or closes a checkpoint. */
  final Set<Lease> leases = ConcurrentHashMap.newKeySet();

  private final Settings<?> settings;
  private final Supplier<? extends List<? extends QueueControl<?>>> queues;
  private final Consumer<Throwable> onGivingUp;

  /** Added to by any thread, which then raises the count and rings. */
  private final ConcurrentLinkedQueue<Alarm> alarms = new ConcurrentLinkedQueue<>();

  private final AtomicLong raised = new AtomicLong();

  /** How many of those have been dealt with. The rescue's thread raises it. */
  private final Line answered;

  /**
   * Written by any thread before it stops the rescue's thread, which reads it on its last round.
   */
  private volatile @Nullable Alarm loss;

  // The rescue's thread's own.
  private final RescueWork rescueWork = new RescueWork();
  private final Budget budget;

  /**
   * A rescue's options.
   *
   * @param attempts the budget for one failure
   * @param exceptions makes what the hook is shown
   * @param hook one attempt, which fails by throwing
   */
  public record Settings<X extends RuntimeException>(
      int attempts, ExceptionFactory<X> exceptions, Hook<X> hook) {
    private void attempt(Alarm alarm) throws Exception {
      hook.attempt(alarm.toException(exceptions));
    }
  }

  /** The user's hook, bound to its executor. */
  public interface Hook<X> {
    void attempt(X failure) throws Exception;
  }

  public Rescuer(
      Settings<?> settings,
      Supplier<? extends List<? extends QueueControl<?>>> queues,
      Consumer<Throwable> onGivingUp,
      Parker parker) {
    this.settings = settings;
    this.budget = new Budget(settings.attempts);
    this.queues = queues;
    this.onGivingUp = onGivingUp;
    this.answered = Line.ofWork("the rescue", parker);
    this.monitorThread = new MonitorThread(this::serve, parker);
  }

  /** Any thread, before anybody can see the failure's event complete. Lock-free. */
  public void raise(@Nullable QueueState<?> queue, Failure failure) {
    if (alarms.size() < MOST_ALARMS) {
      alarms.add(new Alarm(queue, failure));
    }
    raised.incrementAndGet();
    monitorThread.wake();
  }

  /**
   * Any thread, before it stops the rescue's thread. However many do so, the loss is answered once.
   */
  public void raiseLoss(Failure failure) {
    loss = new Alarm(null, failure);
  }

  /** Completes once every alarm so far has been answered. */
  public LinePoint allAnswered() {
    return answered.at(raised.get());
  }

  public Lease openLease(String name, long periodNanos, LongSupplier clock) {
    Lease lease = new Lease(name, periodNanos, clock, this);
    leases.add(lease);
    monitorThread.wake();
    return lease;
  }

  public void closeLeases() {
    leases.clear();
  }

  /**
   * Raises the alarms of missed checkpoints. Returns nanoseconds until the next could be missed.
   */
  public long checkLeases() {
    long delay = Deadline.FOREVER;
    for (Lease lease : leases) {
      delay = Math.min(delay, lease.check());
    }
    return delay;
  }

  /** One duty cycle. */
  public long serve(boolean isLast) {
    long delay = checkLeases();
    long goal = isLast ? Long.MAX_VALUE : raised.get();
    Runnable forget = rescueWork.forgetterOfSettled();
    List<Alarm> together =
        Stream.concat(
                Stream.ofNullable(isLast ? loss : null),
                Stream.generate(alarms::poll).takeWhile(Objects::nonNull))
            .toList();
    Optional<Alarm> chosen = together.stream().min(Comparator.comparing(rescueWork::originOf));
    chosen.map(rescueWork::originOf).ifPresent(budget::onAlarm);
    forget.run();
    chosen.ifPresent(alarm -> role.run(() -> answer(alarm)));
    answered.signal(goal);
    return together.isEmpty() ? delay : 0;
  }

  private void answer(Alarm alarm) {
    Throwable failure = alarm.toException(settings.exceptions);
    while (budget.tryTake()) {
      failure = attempt(alarm);
      if (failure == null) {
        return;
      }
      Log.warn("an attempt at a rescue failed", failure);
      if (monitorThread.hasStoppedItself()) {
        return; // The hook has ended the executor, and so had the last word.
      }
      // These alarms share this rescue.
      alarms.removeIf(each -> rescueWork.originOf(each) != RescueWork.Origin.USER);
    }
    if (budget.tryGiveUp()) {
      onGivingUp.accept(failure);
    }
  }

  /** Returns what the hook threw, or null. */
  private @Nullable Throwable attempt(Alarm alarm) {
    Map<QueueState<?>, Long> tails = RescueWork.tailsOf(knownQueues());
    try {
      Thread.interrupted(); // One attempt's interrupt is not the next one's business.
      settings.attempt(alarm);
      return null;
    } catch (Throwable thrown) {
      return thrown;
    } finally {
      rescueWork.noteSince(tails, knownQueues());
    }
  }

  /** A queue that has failed and finished is known by its alarm, which is read second. */
  private Set<QueueState<?>> knownQueues() {
    Set<QueueState<?>> known = new HashSet<>();
    queues.get().forEach(queue -> known.add(queue.state));
    alarms.stream().map(Alarm::queue).filter(Objects::nonNull).forEach(known::add);
    return known;
  }
}
