package dev.fenceline.proofs.interleavings;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.QuietLog;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Spin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResultKt;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.util.ExceptionResult;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/**
 * Has Lincheck interleave races, those schedules with the fewest switches first. Its seeds are
 * fixed, so a race meets the same schedules in the same order on every run.
 */
public final class Explorer {
  static final int SCHEDULES = Integer.getInteger("schedules", 600);

  /** No loop in a race comes near this, unless it waits for another thread. */
  private static final int LOOP_BOUND = 100;

  /** One thread at a time touches these, so a switch inside them would only use up the budget. */
  private static final String[] CONFINED = {
    "dev.fenceline.queues.IntrusiveList",
    "dev.fenceline.executor.event.StackSpace",
    "dev.fenceline.executor.core.Window",
    "dev.fenceline.executor.core.RunQueue",
    "dev.fenceline.executor.keyed.KeyQueue",
    "dev.fenceline.executor.keyed.TaskList",
    "dev.fenceline.executor.keyed.ReadyKeys",
    "dev.fenceline.executor.keyed.Room",
    "java.util.HashMap",
    "java.util.ArrayDeque"
  };

  /** Schedules run, for each order of actors. Written by the thread that explores. */
  private static final Map<ActorOrder, Integer> COUNTS = new HashMap<>();

  private Explorer() {}

  /** Explores the one race of the given class. */
  public static void main(String[] args) throws ReflectiveOperationException {
    Class<? extends Race> race = Class.forName(args[0]).asSubclass(Race.class);
    explore(List.of(new ActorOrder(race, false), new ActorOrder(race, true)), SCHEDULES);
  }

  /**
   * Returns how many schedules each order of actors ran. The races must all be blocking, or none;
   * in the second case it is a failure if one thread ever waits for another.
   */
  static Map<ActorOrder, Integer> explore(List<ActorOrder> orders, int budget)
      throws ReflectiveOperationException {
    QuietLog.install();
    COUNTS.clear();
    Stage.INSTRUMENTED.clear();
    ModelCheckingOptions options =
        options(budget)
            .checkObstructionFreedom(!BlockingRace.class.isAssignableFrom(orders.get(0).type()));
    for (ActorOrder order : orders) {
      options.addCustomScenario(scenario(order));
    }
    try {
      // All races go into one check, since each check instruments the JDK anew.
      options.check(Stage.class);
    } catch (LincheckAssertionError failure) {
      ActorOrder order = Stage.latest;
      throw new AssertionError(
          "%s failed at schedule %d. The same command replays it; -Drace=%s explores it alone.%n%s"
              .formatted(
                  order,
                  COUNTS.getOrDefault(order, 0),
                  order.type().getSimpleName(),
                  failure.getMessage()));
    }
    return Map.copyOf(COUNTS);
  }

  private static ModelCheckingOptions options(int budget) {
    return new ModelCheckingOptions()
        .iterations(0)
        .invocationsPerIteration(budget)
        // The first schedule instruments the classes, which on a busy machine outlasts the default.
        .invocationTimeout$lincheck(TimeUnit.MINUTES.toMillis(5))
        .verifier(NothingThrown.class)
        .enableAwaitLoopsAnalysis(false) // It takes any loop that only reads for a wait.
        .loopBound(LOOP_BOUND)
        .loopIterationsBeforeThreadSwitch(2 * LOOP_BOUND)
        .addGuarantee(
            forClasses(Stage.class.getName()).methods("build", "scene", "actorOf").ignore())
        .addGuarantee(
            forClasses(
                    name ->
                        name.equals(Log.class.getName()) || name.startsWith(Relay.class.getName()))
                .allMethods()
                .ignore())
        .addGuarantee(
            forClasses(name -> name.startsWith("dev.fenceline.")).methods("verify").ignore())
        .addGuarantee(forClasses(Spin.class.getName()).methods("backOff").ignore())
        .addGuarantee(forClasses(SteppedExecutor.class.getName()).methods("readClock").ignore())
        .addGuarantee(forClasses(CONFINED).allMethods().ignore())
        .addGuarantee(
            forClasses(ArrayList.class.getName())
                .methods("add", "remove", "contains", "clear", "get", "size")
                .ignore())
        .addGuarantee(forClasses(Journal.class.getName()).methods("note").treatAsAtomic());
  }

  private static ExecutionScenario scenario(ActorOrder order) throws ReflectiveOperationException {
    List<List<Actor>> threads = new ArrayList<>();
    for (int thread = order.newRace().actors().size(); thread > 0; thread--) {
      threads.add(
          List.of(new Actor(Stage.class.getMethod("act", int.class), List.of(threads.size()))));
    }
    return new ExecutionScenario(
        List.of(new Actor(Stage.class.getMethod("setUp", ActorOrder.class), List.of(order))),
        threads,
        List.of(new Actor(Stage.class.getMethod("end"), List.of())),
        null);
  }

  private static ActorOrder orderOf(ExecutionScenario scenario) {
    return (ActorOrder) scenario.getInitExecution().get(0).getArguments().get(0);
  }

  /** A race makes its own assertions, so a schedule passes if no thread threw. */
  public static final class NothingThrown implements Verifier {
    public NothingThrown(Class<?> unusedSpecification) {}

    @Override
    public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
      COUNTS.merge(orderOf(scenario), 1, Integer::sum);
      return ExecutionResultKt.getAllResults(results).stream()
          .noneMatch(ExceptionResult.class::isInstance);
    }
  }
}
