package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.rig.Race;
import java.util.List;

/** G7: a device that is refused a grant finds the failure, however far the stopping thread is. */
public final class GrantAgainstStop extends Race {
  private final Epoch epoch = GrantAgainstFreeze.newEpoch();
  private final Fault cancel = Fault.ofCancel();
  private boolean runsOrSkips;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> runsOrSkips = epoch.grant(0, 1) || epoch.skips(0), () -> epoch.stop(cancel));
  }

  @Override
  public void verify() {
    assertThat(runsOrSkips).isTrue();
  }
}
