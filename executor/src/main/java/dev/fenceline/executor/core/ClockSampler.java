package dev.fenceline.executor.core;

import dev.fenceline.device.clock.Correlation;
import dev.fenceline.executor.event.Awaiter;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.trace.Track;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Spin;

/** Takes the samples of a correlation, with timed events on one queue. For one thread. */
public final class ClockSampler<C> {
  /** Looks before the first reading of a clock, which would loosen the sample. */
  private static final int LOOKS = 256;

  /**
   * If the device's thread shares this core, yielding keeps both runnable, so that the scheduler
   * parts them. After 5 ms a sample is too loose to be worth a core.
   */
  private static final Spin YIELD = Spin.thenYield(0, 5_000_000);

  /** Samples that lie this many times their own widths apart refute a rate that is 1% off. */
  private static final int WIDTHS_APART = 100;

  /** Slow samples would need long for that. After a second, refuting a rate 10% off is enough. */
  private static final int LEAST_WIDTHS_APART = 10;

  private static final long RATE_TEST_NANOS = 1_000_000_000;

  private final QueueControl<C> control;
  private final Producer<C> producer;

  // An early, narrow sample, against which later ones test the clock's rate.
  private long anchorEnd;
  private long anchorWidth = Long.MAX_VALUE;

  private long widthsApart;

  public ClockSampler(QueueControl<C> control, Producer<C> producer) {
    this.control = control;
    this.producer = producer;
  }

  /**
   * The first has no deadline, so that there is always a result. One sample can be precise enough,
   * but cannot show that a clock runs at the wrong rate. So a new correlation gets more samples
   * until they would, and those have no deadline either.
   */
  public void sampleUntil(long radiusNanos, Deadline deadline, Correlation correlation)
      throws InterruptedException {
    boolean isNew = correlation.sampleCount() == 0;
    sample(correlation, Deadline.NEVER);
    Deadline forRate = Deadline.afterNanos(Math.max(RATE_TEST_NANOS, deadline.remainingNanos()));
    while (isNew && widthsApart < (forRate.hasPassed() ? LEAST_WIDTHS_APART : WIDTHS_APART)) {
      sample(correlation, Deadline.NEVER);
    }
    while (!deadline.hasPassed()
        && correlation.offsetAt(System.nanoTime()).radius() > radiusNanos) {
      sample(correlation, deadline);
    }
    Track track = control.state.meter.track;
    if (track != null) {
      track.origin.correlation = correlation;
    }
  }

  private void sample(Correlation correlation, Deadline deadline) throws InterruptedException {
    BlockingRules.enter(Deadline.NEVER, "correlate()", "call it from a thread of your own");
    BlockingRules.requireAhead(control.state.tailPoint(), "correlate()", "use another queue");
    TimestampSlot stamp = new TimestampSlot(/* isTraced= */ false);
    Entry<C> entry = Entry.ofDirective(stamp);
    long before = System.nanoTime();
    Receipt receipt = producer.addBy(entry, deadline);
    if (receipt == null) {
      return;
    }
    QueuePoint point = control.pointOf(receipt);
    control.dispatchSoon();
    int looks = 0;
    while (!point.isComplete() && ++looks < LOOKS) {
      Thread.onSpinWait();
    }
    if (looks == LOOKS
        && !point.parker().spinUntil(point, YIELD, deadline.remainingNanos())
        && !Awaiter.await(point, deadline)) {
      return;
    }
    long after = System.nanoTime();
    point.throwIfFailed(point.queue.exceptions);
    correlation.add(before, correlation.domain().at(stamp.reading()), after);
    testRate(before, after);
  }

  private void testRate(long before, long after) {
    long width = after - before;
    if (width < anchorWidth / 2) {
      anchorEnd = after;
      anchorWidth = width;
    } else {
      widthsApart = Math.max(widthsApart, (before - anchorEnd) / (anchorWidth + width + 1));
    }
  }
}
