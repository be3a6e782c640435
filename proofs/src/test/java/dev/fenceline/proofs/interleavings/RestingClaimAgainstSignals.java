package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G4: a claim that rests on several sources is back in force for whoever has seen them all met. */
final class RestingClaimAgainstSignals extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> neighbour = rig.open("neighbour", 0, 4);
  private final Timeline timeline = Timeline.create("timeline");
  private final Event both = Event.allOf(timeline.at(1), timeline.at(2));
  private boolean cameAfterBoth;

  RestingClaimAgainstSignals() {
    SoftwareQueue<Runnable> held = rig.open("held", 0, 4);
    held.waitFor(both);
    held.enqueue(journal.step("fenced"));
    held.fence();
    neighbour.enqueue(journal.step("early"));
    rig.step(0);
    timeline.signal(1);
    neighbour.enqueue(journal.step("between"));
    rig.step(0);
    neighbour.handOver();
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> timeline.signal(2), this::enqueue);
  }

  private void enqueue() {
    cameAfterBoth = both.isComplete();
    neighbour.enqueue(journal.step("late"));
    rig.dispatch(0);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactlyInAnyOrder("early", "between", "fenced", "late");
    if (cameAfterBoth) {
      assertThat(journal.ran).endsWith("fenced", "late");
    }
  }
}
