package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.SerialTask;
import dev.fenceline.executor.rig.Race;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads each bring work and ask for a step. Steps never overlap, and leave no work. */
final class StepAgainstStep extends Race {
  private final AtomicInteger brought = new AtomicInteger();
  private final SerialTask steps =
      new SerialTask(FutureCompleter.forExecutor(null, null), this::step, () -> {});
  private int done;

  @Override
  public List<Act> actors() {
    return List.of(this::bringWork, this::bringWork);
  }

  private void bringWork() {
    brought.incrementAndGet();
    steps.run();
  }

  private void step() {
    done += brought.getAndSet(0);
  }

  @Override
  public void verify() {
    assertThat(done).isEqualTo(2);
  }
}
