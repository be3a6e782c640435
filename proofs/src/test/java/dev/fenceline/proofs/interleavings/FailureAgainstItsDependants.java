package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G7: neither an observer nor a dependent queue ever takes a failed command for a success. */
final class FailureAgainstItsDependants extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 2);
  private final SoftwareQueue<Runnable> dependant = rig.open("dependant", 1, 4);
  private final Event event;
  private Status seen;

  FailureAgainstItsDependants() {
    SoftwareQueue<Runnable> source = rig.open("source", 0, 4);
    source.enqueue(journal.failing("failing"));
    event = source.record();
    rig.dispatch(0);
    dependant.waitFor(event);
    dependant.enqueue(journal.step("dependent"));
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> rig.hardware(0).tryRunNext(), () -> rig.step(1), () -> seen = Status.of(event));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(seen).isNotEqualTo(Status.SUCCEEDED);
    assertThat(journal.ran).containsExactly("failing");
    // This comes first, since a record would wake the dispatcher.
    assertThat(dependant.stats().skipped()).isOne();
    assertThat(Status.of(dependant.record())).isEqualTo(Status.FAILED);
  }
}
