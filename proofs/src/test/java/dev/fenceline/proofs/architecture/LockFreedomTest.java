package dev.fenceline.proofs.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.core.DriverFeeder;
import dev.fenceline.executor.core.HostRunner;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** G9, in the bytecode. */
class LockFreedomTest {
  private static final JavaClasses CLASSES = Shipped.WITHOUT_DRIVERS;

  /**
   * A synchronous queue waits by design, and a listener is the user's own code. The recovery
   * thread's lock is taken only once the heap or the stack has run out. A turn of keys takes their
   * lock, as a command could, and an alert of a key only tries it. Their table starts the relay if
   * it has to drop a future.
   */
  private static final Set<String> EXEMPT =
      Set.of("DebugProducer", "SedListener", "RecoveryThread", "KeyRunner", "KeyLock", "KeyTable");

  /**
   * The graph takes a lambda for a call, but these are only ever sent to a helper thread. A launch
   * has reserved the relay, which is therefore running.
   */
  private static final Set<String> ON_A_HELPER =
      Set.of("Callback.run", "Callback.handOver", "LaunchCallbacks.send");

  @Test
  void enqueueRecordDispatchAndCompletionReachNothingThatBlocks() {
    List<JavaMethod> roots =
        Stream.of(
                Stream.of(CLASSES.get(SoftwareQueue.class).getMethod("tryEnqueue", Object.class)),
                methods(SoftwareQueue.class, "record", "fence", "cancel", "closeAsync"),
                methods(Timeline.class, "fail"),
                Stream.of(CLASSES.get(Timeline.class).getMethod("signal", long.class)),
                methods(HostRunner.class, "step"),
                Stream.of(
                    CLASSES
                        .get("dev.fenceline.executor.keyed.KeyScheduler")
                        .getMethod("tryPush", "dev.fenceline.executor.keyed.Task")),
                methods(DriverFeeder.class, "serve", "wake"),
                CLASSES.get("dev.fenceline.executor.core.Range").getMethods().stream())
            .flatMap(methods -> methods)
            .toList();
    Map<JavaCodeUnit, String> reached =
        new CallGraph(
                CLASSES,
                method ->
                    !EXEMPT.contains(method.getOwner().getSimpleName())
                        && !ON_A_HELPER.contains(CallGraph.nameOf(method)))
            .reachedFrom(roots);

    assertThat(reached.keySet())
        .extracting(CallGraph::nameOf)
        .contains(
            "SingleProducerRing.append",
            "MultiProducerRing.tryClaim",
            "HostQueue.offer",
            "Waiter.fire");
    assertThat(blocking(reached)).isEmpty();
  }

  /** The graph cannot follow a stored action, so every lock that one could take is named here. */
  @Test
  void theExecutorLocksOnlyWhereItIsKnownTo() {
    assertThat(executorMethodsWhere(Locks::areTakenBy))
        .containsExactlyInAnyOrder(
            "Registry.open",
            "Registry.close",
            "Registry.beginDraining",
            "Registry.sharedJobs",
            "Registry.attach",
            "Registry.tryOpenChild",
            "Graph.plan",
            "KeyLock.lock",
            "KeyLock.unlock",
            "KeyLock.alert",
            "Parker.lock",
            "CommandFutures.firstOfAll",
            "CommandFutures.replaceWithNext",
            "Termination.abort",
            "Termination.takeUnstarted",
            "QuiescenceDetector.hasCome",
            "RecoveryThread.add",
            "RecoveryThread.start",
            "RecoveryThread.finishAll",
            "RecoveryThread.tryStop",
            "RecoveryThread.pause",
            "LatencyHistogram.snapshot",
            "Relay.start",
            "Relay.tryStop",
            "SharedProducer.enterTurnstile",
            "SoftwareQueue.asExecutorService");
  }

  @Test
  void theExecutorMakesWhatLocksInsideOnlyWhereItIsKnownTo() {
    assertThat(executorMethodsWhere(Locks::areHiddenInWhatIsMadeBy))
        .containsExactlyInAnyOrder(
            "WorkerPool.<init>",
            "MultiProducerRing.<init>",
            "Invocation.<init>",
            "DutyCycle.<init>",
            "FutureCompleter.<clinit>",
            "Rescuer.<init>");
  }

  @Test
  void eachWayToBlockIsFoundBehindAnInterface() {
    JavaClasses classes = new ClassFileImporter().importClasses(Step.class, Offender.class);
    JavaMethod root = classes.get(Step.class).getMethod("begin");

    assertThat(blocking(new CallGraph(classes, any -> true).reachedFrom(List.of(root))))
        .containsExactlyInAnyOrder(
            "Step.begin > Offender.take > Offender.method",
            "Step.begin > Offender.take > Offender.blockInALambda",
            "Step.begin > Offender.take > Offender.lock",
            "Step.begin > Offender.take > Offender.park");
  }

  private static Stream<String> executorMethodsWhere(Predicate<JavaCodeUnit> test) {
    return CLASSES.stream()
        .filter(type -> !type.getPackageName().matches(".*\\.(clock|cluster|sed|scope|memory)"))
        .flatMap(type -> type.getCodeUnits().stream())
        .filter(test)
        .map(CallGraph::nameOf);
  }

  private static List<String> blocking(Map<JavaCodeUnit, String> reached) {
    return reached.keySet().stream().filter(Locks::mayBlock).map(reached::get).toList();
  }

  private static Stream<JavaMethod> methods(Class<?> owner, String... names) {
    return Stream.of(names)
        .map(
            name ->
                CLASSES.get(owner).getMethods().stream()
                    .filter(method -> method.getName().equals(name))
                    .findAny()
                    .orElseThrow());
  }

  interface Step {
    void take();

    default void begin() {
      take();
    }
  }

  static final class Offender implements Step {
    private final ReentrantLock lock = new ReentrantLock();
    private int count;

    @Override
    public void take() {
      method();
      blockInALambda().run();
      Stream.<Runnable>of(this::lock, this::park).forEach(Runnable::run);
    }

    synchronized int method() {
      return count++;
    }

    Runnable blockInALambda() {
      return () -> {
        synchronized (this) {
          count++;
        }
      };
    }

    void lock() {
      lock.lock();
    }

    void park() {
      LockSupport.park();
    }
  }
}
