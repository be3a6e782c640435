package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.lifecycle.BorrowedPlace;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** A borrowed thread's place ends exactly once, even if that thread never calls again. */
final class TurnAgainstStop extends Race {
  private final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  private final BorrowedPlace place = new BorrowedPlace(rig);

  TurnAgainstStop() {
    rig.answerSignals();
  }

  @Override
  public List<Act> actors() {
    return List.of(place::runTurn, place::stop);
  }

  @Override
  public void verify() {
    assertThat(place.left).hasValue(1);
  }
}
