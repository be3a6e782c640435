package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.lifecycle.BorrowedPlace;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.List;

/** A stand-in leaves once the device's own thread has come, and the work runs once. */
final class StandInAgainstTheFirstTurn extends BlockingRace {
  private final SteppedExecutor<Runnable> rig = steppedHost(1);
  private final BorrowedPlace place = new BorrowedPlace(rig);

  StandInAgainstTheFirstTurn() {
    rig.open("queue", 0, 4).enqueue(journal.step("command"));
  }

  @Override
  public List<Act> actors() {
    return List.of(place::standIn, place::runTurn);
  }

  @Override
  public void verify() {
    while (place.runTurn()) {}
    assertThat(journal.ran).containsExactly("command");
  }
}
