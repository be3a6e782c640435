package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;

/** G9: whoever finds the token taken may leave, since the holder sees to what it came for. */
final class ThreeThreadsAtTheToken extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.TIMED, 1);
  private final List<Event> events = new ArrayList<>();
  private final List<Act> completions = new ArrayList<>();

  ThreeThreadsAtTheToken() {
    for (String name : List.of("a", "b", "c")) {
      SoftwareQueue<Runnable> queue = rig.open(name, 0, 1);
      queue.enqueue(journal.step(name));
      events.add(queue.record());
      rig.answerSignals();
      completions.add(rig.hardware(0).begin()::completed);
    }
  }

  @Override
  public List<Act> actors() {
    return completions;
  }

  @Override
  public void verify() {
    rig.answerSignals();
    assertThat(events).map(Status::of).containsOnly(Status.SUCCEEDED);
  }
}
