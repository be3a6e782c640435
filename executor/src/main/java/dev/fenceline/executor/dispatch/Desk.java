package dev.fenceline.executor.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * What the token's holder keeps for one queue. It is made when the dispatcher first meets the
 * queue, so one that is never used does not pay for it.
 */
final class Desk<C> {
  final Window window;
  final InFlight<C> inFlight;
  final Submitter<C> submitter;
  final Feed.Ticket<C> turn;
  final Feed.Ticket<C> retention;
  final FeedClaims<C> claims;

  /** Its place among the queues that are behind a claim, if it is one. */
  BlockedQueues.@Nullable Entry<C> blocked;

  /** Whether the {@link TimeSlicer} counts it as an urgent queue. */
  boolean isUrgent;

  /** Whether it has had a slice since it last became ready. */
  boolean hasHadATurn;

  Desk(Feed<C> feed) {
    Runnable alert = feed::alert;
    window = new Window(feed.queue.settings, feed.isSliced());
    inFlight = new InFlight<>(feed.queue, feed.lane, new Watch(alert));
    submitter = new Submitter<>(feed, window, inFlight, new Watch(alert));
    turn = new Feed.Ticket<>(feed);
    retention = new Feed.Ticket<>(feed);
    claims = new FeedClaims<>(feed, feed.lane.dispatcher.claims);
  }
}
