package dev.fenceline.proofs.interleavings;

import dev.fenceline.executor.rig.Race;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A race, with its actors dealt to threads in order or in reverse. After the switches that it has
 * planned Lincheck always picks threads the same way, so the reverse reaches other schedules.
 */
public record ActorOrder(Class<? extends Race> type, boolean reversed) {
  Race newRace() throws ReflectiveOperationException {
    return type.getDeclaredConstructor().newInstance();
  }

  List<Race.Act> deal(Race race) {
    List<Race.Act> actors = new ArrayList<>(race.actors());
    if (reversed) {
      Collections.reverse(actors.subList(race.firstActorSetsTheScene() ? 1 : 0, actors.size()));
    }
    return actors;
  }

  @Override
  public String toString() {
    return type.getSimpleName() + (reversed ? " in reverse" : "");
  }
}
