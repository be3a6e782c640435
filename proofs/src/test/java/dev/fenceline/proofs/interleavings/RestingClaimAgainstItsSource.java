package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G4, G5: a claim rests during a wait, and is back in force for whoever has seen that wait met. */
final class RestingClaimAgainstItsSource extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 2);
  private final SoftwareQueue<Runnable> neighbour = rig.open("neighbour", 0, 4);
  private final Event source;
  private boolean cameAfterSource;

  RestingClaimAgainstItsSource() {
    SoftwareQueue<Runnable> other = rig.open("source", 1, 4);
    other.enqueue(journal.step("source"));
    source = other.record();
    rig.dispatch(1);
    SoftwareQueue<Runnable> held = rig.open("held", 0, 4);
    held.waitFor(source);
    held.enqueue(journal.step("fenced"));
    held.fence();
    neighbour.enqueue(journal.step("early"));
    neighbour.handOver();
    rig.step(0);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> rig.hardware(1).tryRunNext(), this::enqueue, () -> rig.dispatch(0));
  }

  private void enqueue() {
    cameAfterSource = source.isComplete();
    neighbour.enqueue(journal.step("late"));
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).startsWith("early", "source").contains("fenced", "late").hasSize(4);
    if (cameAfterSource) {
      assertThat(journal.ran).endsWith("fenced", "late");
    }
  }
}
