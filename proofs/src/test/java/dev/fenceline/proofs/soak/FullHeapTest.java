package dev.fenceline.proofs.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.event.Relay;
import dev.fenceline.executor.failure.Causes;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.failure.Log;
import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.queues.Logs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullHeapTest {
  @Test
  void callbacksAndFuturesGoOnAfterTheHeapHasBeenFull(@TempDir Path folder) throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).withOptions("-Xmx16m", "-XX:+UseSerialGC").run(Program.class);

    assertThat(result.passed()).as(result.output()).isTrue();
    assertThat(result.output()).contains("task ran", "callback ran", "future ran");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseSerialGC", "-XX:+UseParallelGC"})
  void aCommandThatFillsTheHeapFailsOnlyItsQueue(String collector, @TempDir Path folder)
      throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder)
            .withOptions("-Xmx48m", collector, "-XX:-UseGCOverheadLimit")
            .run(GreedyCommand.class);

    assertThat(result.passed()).as(result.output()).isTrue();
    assertThat(result.output())
        .containsSubsequence("failed of OutOfMemoryError", "the neighbour ran", "healthy: true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Dtwice=false", "-Dtwice=true"})
  @Timeout(180)
  void aCallThatRunsOutOfMemoryLeavesNobodyWaiting(String howOften, @TempDir Path folder)
      throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder)
            .withOptions("-Xmx40m", "-XX:+UseSerialGC", howOften)
            .run(StarvedCaller.class);

    assertThat(result.passed()).as(result.output()).isTrue();
  }

  @Test
  @Timeout(180)
  void whicheverAllocationOfACallFailsNobodyIsLeftWaiting(@TempDir Path folder) throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).run(WithFailingAllocations.class, EachAllocation.class.getName());

    assertThat(result.passed()).as(result.output()).isTrue();
  }

  @Test
  @Timeout(180)
  void whicheverAllocationOfAnAddFailsNothingLeaks(@TempDir Path folder) throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).run(WithFailingAllocations.class, StarvedAdds.class.getName());
    assertThat(result.passed()).as(result.output()).isTrue();
  }

  @Test
  void whicheverAllocationOfAPoolFailsNoBufferIsLost(@TempDir Path folder) throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).run(WithFailingAllocations.class, StarvedPool.class.getName());
    assertThat(result.passed()).as(result.output()).isTrue();
  }

  @Test
  @Timeout(180)
  void whicheverAllocationOfAScopeFailsItEndsAndClosesAllOnce(@TempDir Path folder)
      throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).run(WithFailingAllocations.class, StarvedScope.class.getName());
    assertThat(result.passed()).as(result.output()).isTrue();
  }

  @Test
  void whicheverAllocationOfAStreamsEndFailsItsFutureCompletes(@TempDir Path folder)
      throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).run(WithFailingAllocations.class, StarvedStream.class.getName());
    assertThat(result.passed()).as(result.output()).isTrue();
  }

  @Test
  void aFirstFailureRunsNoInitializerOfTheClassesThatDescribeAndLogIt(@TempDir Path folder)
      throws Exception {
    ChildJvm.Result result =
        new ChildJvm(folder).run(WithFailingAllocations.class, FirstFailure.class.getName());
    assertThat(result.passed()).as(result.output()).isTrue();
  }

  /** Returns the classes for failures whose initializers have yet to run once an executor runs. */
  public static final class FirstFailure implements Callable<List<Class<?>>> {
    @Override
    public List<Class<?>> call() {
      WorkExecutor.create(HostDevice.withQueues(1)).newQueue("q").enqueue(() -> {});
      return Stream.of(
              Causes.class,
              EnqueueSite.class,
              Failure.class,
              Fault.class,
              FaultKind.class,
              Log.class,
              Logs.class,
              CommandFailedException.class)
          .flatMap(type -> Stream.of(type.getNestMembers()))
          .filter(type -> FailingAllocations.runsAnInitializer(() -> initialize(type)))
          .toList();
    }

    private static void initialize(Class<?> type) {
      try {
        Class.forName(type.getName(), /* initialize= */ true, type.getClassLoader());
      } catch (ClassNotFoundException impossible) {
        throw new AssertionError(impossible);
      }
    }
  }

  /** Runs the named callable on a copy of the library, and fails if that returns any fault. */
  static final class WithFailingAllocations {
    public static void main(String[] args) throws Exception {
      LogManager.getLogManager().reset();
      Class<?> copy = new FailingAllocations().loadClass(args[0]);
      List<?> faults = (List<?>) ((Callable<?>) copy.getConstructor().newInstance()).call();
      faults.forEach(System.out::println);
      Runtime.getRuntime().halt(faults.isEmpty() ? 0 : 1);
    }
  }

  /** Makes the calls of {@link StarvedCaller}, and fails one allocation, or all from it on. */
  public static final class EachAllocation implements Callable<List<String>> {
    @Override
    public List<String> call() throws Exception {
      List<String> faults = new ArrayList<>();
      int mostAllocations = 0;
      for (StarvedCaller.Operation operation : StarvedCaller.Operation.values()) {
        boolean unused = hasFailed(operation, Integer.MAX_VALUE, 0, faults); // Loads the classes.
        for (int failing : List.of(1, Integer.MAX_VALUE)) {
          for (int succeeding = 0; hasFailed(operation, succeeding, failing, faults); ) {
            mostAllocations = Math.max(mostAllocations, ++succeeding);
          }
        }
      }
      return mostAllocations < 10 ? List.of("hardly any allocation was found") : faults;
    }

    private static boolean hasFailed(
        StarvedCaller.Operation operation, int succeeding, int failing, List<String> faults)
        throws Exception {
      StarvedCaller.Scene scene = new StarvedCaller.Scene(operation);
      FutureTask<Boolean> call =
          new FutureTask<>(
              () ->
                  FailingAllocations.failDuring(
                      () -> operation.call.accept(scene), succeeding, failing));
      new Thread(call).start();
      boolean hasFailed = call.get();
      if (operation.hasEffect.test(scene) && !scene.awaitWaiters(operation)) {
        faults.add("%s left others waiting at allocation %d".formatted(operation, succeeding));
      }
      scene.executor.abort();
      return hasFailed;
    }
  }

  /** The heap stays full until the caller has been told, so nothing else can make room. */
  static final class GreedyCommand {
    public static void main(String[] args) throws InterruptedException {
      List<Thread> threads = new ArrayList<>(List.of(Thread.currentThread()));
      ThreadFactory noting =
          task -> {
            Thread thread = new Thread(task);
            threads.add(thread);
            return thread;
          };
      try (WorkExecutor<Runnable> executor =
          WorkExecutor.builder(HostDevice.withQueues(1)).threadFactory(noting).build()) {
        SoftwareQueue<Runnable> neighbour = executor.newQueue("neighbour");
        SoftwareQueue<Runnable> greedy = executor.newQueue("greedy");
        greedy.enqueue(
            () -> {
              while (threads.stream().anyMatch(GreedyCommand::isAnotherThatIsAwake)) {
                Thread.onSpinWait();
              }
              StarvedCaller.fillTheHeap();
              while (true) { // A further collection may yet find some room.
                StarvedCaller.ballast = new Object[] {StarvedCaller.ballast, new Object[1024]};
              }
            });
        Event end = greedy.record();
        try {
          end.settled().synchronize();
        } catch (OutOfMemoryError woken) {
          // The caller's own thread has no claim to the reserve.
        }
        StarvedCaller.ballast = null;
        end.settled().synchronize();
        System.out.println(
            "failed of " + end.failure().orElseThrow().getCause().getClass().getSimpleName());
        neighbour.enqueue(() -> System.out.println("the neighbour ran"));
        neighbour.synchronize();
        System.out.println("healthy: " + executor.isHealthy());
      }
    }

    private static boolean isAnotherThatIsAwake(Thread thread) {
      return thread != Thread.currentThread() && thread.getState() != Thread.State.WAITING;
    }
  }

  /**
   * The relay's thread has to wait, and to start a helper, while not one more byte can be had. Now
   * and then a later collection finds some room, so {@code RelayTest} checks the log of the delay.
   */
  static final class Program {
    private static final int ROUNDS = 20;

    public static void main(String[] args) {
      try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1))) {
        Timeline go = Timeline.create("go");
        SoftwareQueue<Runnable> queue = executor.newQueue("q");
        queue.waitFor(go.at(1));
        queue.callback(() -> System.out.println("callback ran"));
        CompletableFuture<Void> future =
            queue.record().toCompletableFuture().thenRun(() -> System.out.println("future ran"));
        Thread relay =
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("fenceline-relay"))
                .findAny()
                .orElseThrow();
        Relay.Reservation reservation = ExecutorInternals.stateOf(queue).futures.relay.reserve();
        Runnable task = () -> System.out.println("task ran");
        wake(relay);

        StarvedCaller.fillTheHeap();
        reservation.send(task);
        for (int round = 0; round < ROUNDS; round++) {
          wake(relay);
        }
        StarvedCaller.ballast = null;

        go.signal(1);
        future.join();
      }
    }

    private static void wake(Thread relay) {
      relay.interrupt();
      while (relay.isAlive() && relay.isInterrupted()) {
        Thread.onSpinWait();
      }
    }
  }
}
