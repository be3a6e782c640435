package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.ServiceLoop;
import dev.fenceline.queues.Spin;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * G9: a service thread either finds work that is published on its way to sleep, or is unparked.
 * This is its parker too, and a park ends its part in the race.
 */
final class WakeAgainstServiceLoop extends Race implements Parker {
  private final ServiceLoop loop = new ServiceLoop(this);
  private final Spin idle = Spin.only(0);
  private volatile boolean hasWork;
  private boolean isServed;
  private boolean isUnparked;

  @Override
  public List<Act> actors() {
    return List.of(() -> isServed = isAccepted(() -> loop.run(this::serve, idle)), this::publish);
  }

  private long serve() {
    return hasWork ? ServiceLoop.END : Deadline.FOREVER;
  }

  private void publish() {
    hasWork = true;
    loop.wake();
  }

  @Override
  public void verify() {
    assertThat(isServed || isUnparked).isTrue();
  }

  @Override
  public boolean spinUntil(BooleanSupplier condition, Spin spin, long timeoutNanos) {
    return false;
  }

  @Override
  public boolean park(Object blocker, long timeoutNanos) {
    throw new IllegalStateException("asleep");
  }

  @Override
  public void unpark(Thread thread) {
    isUnparked = true;
  }
}
