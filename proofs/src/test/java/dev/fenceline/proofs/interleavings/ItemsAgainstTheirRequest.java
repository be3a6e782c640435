package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.QueueSubscriber;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A publisher delivers all that was asked for, on another thread, while the subscriber may still be
 * asking. The subscriber then asks again, and for no more than fits.
 */
final class ItemsAgainstTheirRequest extends Race implements Flow.Subscription {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final QueueSubscriber<Runnable> subscriber = rig.open("stream", 0, 2).asSubscriber();
  private final Runnable first = journal.step("first");
  private final Runnable second = journal.step("second");
  private final AtomicLong asked = new AtomicLong();
  private boolean hasDelivered;

  @Override
  public List<Act> actors() {
    return List.of(() -> subscriber.onSubscribe(this), this::deliver);
  }

  private void deliver() {
    hasDelivered = asked.get() > 0;
    if (hasDelivered) {
      subscriber.onNext(first);
      rig.runDry();
      subscriber.onNext(second);
    }
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(asked).hasValue(hasDelivered ? 3 : 2);
    assertThat(journal.ran).isEqualTo(hasDelivered ? List.of("first", "second") : List.of());
  }

  @Override
  public void request(long items) {
    asked.addAndGet(items);
  }

  @Override
  public void cancel() {
    throw new AssertionError("the queue is open");
  }
}
