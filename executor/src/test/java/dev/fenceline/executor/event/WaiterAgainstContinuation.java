package dev.fenceline.executor.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.SystemParker;
import java.util.List;

/**
 * G12: a thread that begins to wait for a future does not count it as finished while another runs
 * its continuations. A close would then not wait for those.
 */
public final class WaiterAgainstContinuation extends Race {
  private final Completion completion =
      new Completion(
          Line.timeline("timeline", SystemParker.INSTANCE).at(1),
          FutureCompleter.forExecutor(null, null),
          Completion.Kind.AFTER_WORK,
          leaf -> null,
          point -> null);
  private boolean wasFinishedTooSoon;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> completion.runContinuations(() -> true),
        () -> completion.runContinuations(this::completeAndContinue));
  }

  private boolean completeAndContinue() {
    completion.future.completeWith(null, null);
    wasFinishedTooSoon = completion.isFinished();
    return true;
  }

  @Override
  public void verify() {
    assertThat(wasFinishedTooSoon).isFalse();
    assertThat(completion.isFinished()).isTrue();
  }
}
