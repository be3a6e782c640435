package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** G9: two idle queues announce themselves at once, while the dispatcher takes arrivals in. */
final class TwoArrivalsAgainstDispatch extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> a = rig.open("a", 0, 1);
  private final SoftwareQueue<Runnable> b = rig.open("b", 0, 1);

  TwoArrivalsAgainstDispatch() {
    rig.runDry();
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> a.enqueue(journal.step("a")), () -> b.enqueue(journal.step("b")), rig::runDry);
  }

  @Override
  public void verify() {
    rig.runDry();
    assertThat(journal.ran).containsExactlyInAnyOrder("a", "b");
  }
}
