package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Waiters;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** G9: the action of a waiter that registers as its counter rises runs exactly once. */
final class WaiterAgainstAdvance extends Race {

  private final AtomicLong value = new AtomicLong();
  private final Waiters waiters = new Waiters(value::get);
  private final Runnable action = journal.step("woken");

  @Override
  public List<Act> actors() {
    return List.of(() -> waiters.add(1, action), () -> waiters.release(value.incrementAndGet()));
  }

  @Override
  public void verify() {
    assertThat(journal.ran).containsExactly("woken");
    assertThat(waiters.size()).isZero();
  }
}
