package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.rig.Race;
import java.util.List;

/** G7: of two failures that race, an epoch keeps the earlier. */
public final class TwoFailuresOfAnEpoch extends Race {
  private final Epoch epoch = GrantAgainstFreeze.newEpoch();
  private final Failure earlier = Failure.at("queue", 1, Fault.ofCancel());
  private final Failure later = earlier.movedTo(2);

  @Override
  public List<Act> actors() {
    return List.of(() -> epoch.fail(earlier), () -> epoch.fail(later));
  }

  @Override
  public void verify() {
    assertThat(epoch.failure()).isSameAs(earlier);
  }
}
