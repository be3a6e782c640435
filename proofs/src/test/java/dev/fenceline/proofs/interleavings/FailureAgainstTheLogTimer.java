package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Deadline;
import java.util.List;

/** G7: a failure that comes as the worker stops keeping time is still going to be logged. */
final class FailureAgainstTheLogTimer extends Race {
  private final UnreportedFailures unreported =
      new UnreportedFailures(() -> 0, this::wake, Runnable::run, CommandFailedException::new);
  private final Failure late = Failure.of("late", Fault.of(FaultKind.COMMAND, new Error()));
  private volatile boolean woken;
  private long delay;

  FailureAgainstTheLogTimer() {
    Failure collected = Failure.of("collected", Fault.of(FaultKind.COMMAND, new Error()));
    unreported.file(this, "collected", collected);
    collected.fault().collect();
    woken = false;
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> delay = unreported.logOverdue(), () -> unreported.file(this, "late", late));
  }

  @Override
  public void verify() {
    assertThat(woken || delay != Deadline.FOREVER).isTrue();
  }

  private void wake() {
    woken = true;
  }
}
