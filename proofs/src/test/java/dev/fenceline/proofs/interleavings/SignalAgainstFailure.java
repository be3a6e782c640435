package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import java.util.List;

/**
 * G7: a signal and a failure of one timeline fall in one order, and no outcome changes once seen.
 */
final class SignalAgainstFailure extends Race {
  private final Timeline timeline = Timeline.create("timeline");
  private final Event event = timeline.at(1);
  private final RuntimeException cause = new RuntimeException();
  private boolean signalled;
  private Status afterFailing;
  private Status seen;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> signalled = isAccepted(() -> timeline.signal(1)),
        this::fail,
        () -> seen = Status.of(event));
  }

  private void fail() {
    timeline.fail(cause);
    afterFailing = Status.of(event);
  }

  @Override
  public void verify() {
    Status outcome = signalled ? Status.SUCCEEDED : Status.FAILED;
    assertThat(List.of(afterFailing, Status.of(event))).containsOnly(outcome);
    assertThat(seen).isIn(Status.PENDING, outcome);
    assertThat(timeline.value()).isEqualTo(signalled ? 1 : 0);
    assertThat(Status.of(timeline.at(2))).isEqualTo(Status.FAILED);
  }
}
