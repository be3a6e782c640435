package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.lifecycle.BorrowedPlace;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/**
 * A stop ends the thread that stands in for a device's own, and leaves no reference to a thread
 * that came too late.
 */
final class StandInAgainstStop extends BlockingRace {
  private final SteppedExecutor<Runnable> rig = steppedHost(1);
  private final BorrowedPlace place = new BorrowedPlace(rig);

  @Override
  public List<Act> actors() {
    return List.of(place::standIn, place::runTurn, place::stop);
  }

  @Override
  public void verify() {
    assertThat(place.left).hasValue(1);
    assertThat(rig.runner(0).isBorrowed()).isFalse();
  }
}
