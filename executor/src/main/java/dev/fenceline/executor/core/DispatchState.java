package dev.fenceline.executor.core;

import org.jspecify.annotations.Nullable;

/**
 * What the token's holder keeps for one queue. It is made when the dispatcher first meets the
 * queue, so one that is never used does not pay for it.
 */
final class DispatchState<C> {
  final Window window;
  final InFlight<C> inFlight;
  final Submitter<C> submitter;
  final ScheduledQueue.Ticket<C> turn;
  final ScheduledQueue.Ticket<C> retention;
  final QueueClaims<C> claims;

  /** Its place among the queues that are behind a claim, if it is one. */
  BlockedQueues.@Nullable Entry<C> blocked;

  /** Whether the {@link TimeSlicer} counts it as an urgent queue. */
  boolean isUrgent;

  /** Whether it has had a slice since it last became ready. */
  boolean hasHadATurn;

  DispatchState(ScheduledQueue<C> scheduled) {
    Runnable alert = scheduled::alert;
    window = new Window(scheduled.queue.settings, scheduled.isSliced());
    inFlight = new InFlight<>(scheduled.queue, scheduled.scheduler, new Watch(alert));
    submitter = new Submitter<>(scheduled, window, inFlight, new Watch(alert));
    turn = new ScheduledQueue.Ticket<>(scheduled);
    retention = new ScheduledQueue.Ticket<>(scheduled);
    claims = new QueueClaims<>(scheduled, scheduled.scheduler.dispatcher.claims);
  }
}
