package dev.fenceline.executor.queue;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.clock.Correlation;
import dev.fenceline.executor.state.Entry;
import dev.fenceline.executor.state.QueuePoint;
import dev.fenceline.executor.state.Stamp;
import dev.fenceline.executor.thread.Blocking;
import dev.fenceline.executor.trace.Track;
import dev.fenceline.queues.Deadline;

/** Takes the samples of a correlation, with timed events on one queue. For one thread. */
public final class Sampler<C> {
  /** After this a sample is too loose to be worth a core. */
  private static final long SPIN_NANOS = 200_000;

  private final QueueControl<C> control;
  private final Producer<C> producer;

  public Sampler(QueueControl<C> control, Producer<C> producer) {
    this.control = control;
    this.producer = producer;
  }

  /** Takes at least one. */
  public void sampleUntil(Deadline deadline, Correlation correlation) throws InterruptedException {
    do {
      Blocking.enter(Deadline.NEVER, "correlate()", "call it from a thread of your own");
      Blocking.requireAhead(control.state.tailPoint(), "correlate()", "use another queue");
      sample(correlation);
    } while (!deadline.hasPassed());
    Track track = control.state.meter.track;
    if (track != null) {
      track.origin.correlation = correlation;
    }
  }

  private void sample(Correlation correlation) throws InterruptedException {
    Stamp stamp = new Stamp(/* isTraced= */ false);
    Entry<C> entry = Entry.ofDirective(stamp);
    long before = System.nanoTime();
    QueuePoint point = control.pointOf(requireNonNull(producer.addBy(entry, Deadline.NEVER)));
    control.feed.hurry();
    for (int looks = 1; !point.isComplete(); looks++) {
      if (looks % 256 == 0 && System.nanoTime() - before > SPIN_NANOS) {
        Blocking.await(point, Deadline.NEVER);
      }
      Thread.onSpinWait();
    }
    long after = System.nanoTime();
    point.throwIfFailed();
    correlation.add(before, correlation.domain().at(stamp.reading()), after);
  }
}
