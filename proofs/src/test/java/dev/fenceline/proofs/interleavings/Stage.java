package dev.fenceline.proofs.interleavings;

import dev.fenceline.executor.rig.Race;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jetbrains.lincheck.jvm.agent.LincheckInstrumentation;

/** The class whose methods Lincheck calls. Lincheck makes an instance for each schedule. */
public final class Stage {
  /** The races whose classes are instrumented. For one exploration at a time. */
  static final Set<Class<?>> INSTRUMENTED = new HashSet<>();

  /**
   * The order of actors that ran last, and so the one that failed. Written before each schedule.
   */
  static volatile ActorOrder latest;

  private Race race;
  private List<Race.Act> actors;

  public void setUp(ActorOrder order) throws ReflectiveOperationException {
    build(order);
    race.begin();
  }

  public void act(int thread) throws Exception {
    scene().act(actorOf(thread));
  }

  public void end() {
    race.end();
  }

  // These two are hidden from Lincheck, since each place for a switch multiplies the schedules.
  private Race scene() {
    return race;
  }

  private Race.Act actorOf(int thread) {
    return actors.get(thread);
  }

  /**
   * Hidden from Lincheck, for speed. It would then not instrument the classes made here, and would
   * pass them without ever switching inside one, so it is told of them all.
   */
  private void build(ActorOrder order) throws ReflectiveOperationException {
    latest = order;
    race = order.newRace();
    actors = order.deal(race);
    if (INSTRUMENTED.add(order.type())) {
      LincheckInstrumentation lincheck = LincheckInstrumentation.INSTANCE;
      for (Class<?> loaded : lincheck.getInstrumentation().getAllLoadedClasses()) {
        if (loaded.getName().matches("(dev\\.fenceline|com\\.lmax)\\..*")) {
          lincheck.ensureClassHierarchyIsTransformed(loaded);
        }
      }
    }
  }
}
