package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.StackSpace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each call is tried at the very end of the stack, and then one frame higher until it fits. */
@Tag(Rig.HOST_ONLY)
class FullStackTest {
  @RegisterExtension final Rig rig = new Rig();

  /** Each call makes the scene's command run once. */
  enum Operation {
    ENQUEUE(scene -> scene.idle.enqueue(scene.command)),
    ENQUEUE_ALL(scene -> scene.idle.enqueueAll(scene.batch)),
    SHARED_ENQUEUE(scene -> scene.shared.enqueue(scene.command)),
    CALLBACK(scene -> scene.idle.callback(scene.command)),
    SIGNAL(scene -> scene.timeline.signal(1)),
    QUEUED_SIGNAL(scene -> scene.idle.signal(scene.timeline, 1)),
    FAIL(scene -> scene.other.fail(scene.cause)),
    CANCEL(scene -> scene.held.cancel());

    @SuppressWarnings("ImmutableEnumChecker")
    final Consumer<Scene> call;

    Operation(Consumer<Scene> call) {
      this.call = call;
    }
  }

  static final class Scene {
    final AtomicInteger runs = new AtomicInteger();
    final Runnable command = runs::incrementAndGet;
    final List<Runnable> batch = List.of(command);
    final Timeline timeline = Timeline.create("go");
    final Timeline other = Timeline.create("never");
    final Exception cause = new Exception("on purpose");
    final SoftwareQueue<Runnable> idle;
    final SoftwareQueue<Runnable> shared;
    final SoftwareQueue<Runnable> held;
    final CompletableFuture<?> afterFailure;

    Scene(WorkExecutor<Runnable> executor) {
      idle = executor.newQueue("idle");
      shared = executor.queue("shared").shared().open();
      SoftwareQueue<Runnable> waiting = executor.newQueue("waiting");
      waiting.waitFor(timeline.at(1));
      waiting.enqueue(command);
      held = executor.newQueue("held");
      held.waitFor(other.at(1));
      afterFailure = held.record().toCompletableFuture().handle((v, e) -> runs.incrementAndGet());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatOverflowsItsStackHasDoneNothing(Operation operation) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    for (int round = 0; round < 5; round++) {
      Scene scene = new Scene(executor);
      rig.awaitParked();
      boolean isLoading = round == 0; // Loading a class takes far more stack.
      FutureTask<Integer> overflows =
          new FutureTask<>(
              () -> isLoading ? callOnce(operation, scene) : callAtTheEnd(operation, scene));
      new Thread(null, overflows, "caller", 256 << 10).start();

      assertThat(overflows.get() > 0).isEqualTo(!isLoading);
      Rig.until(() -> scene.runs.get() > 0);
      executor.newQueue("neighbour").enqueue(rig.step("neighbour"));
      Rig.until(() -> rig.ran.remove("neighbour"));
      assertThat(scene.runs).hasValue(1);
      assertThat(executor.isHealthy()).isTrue();
    }
  }

  /** If {@code complete} itself overflows, the JDK may have dropped any continuation. */
  @Test
  void aStageWhoseCompletionReturnsAtTheEndOfTheStackReleasesItsQueue() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> neighbour = executor.newQueue("neighbour");
    for (int i = 0; i < 200_000; i++) { // Compiled code checks its stack in other places.
      CompletableFuture<String> stage = new CompletableFuture<>();
      Event unused = Event.from(stage);
      stage.complete("done");
    }
    int returned = 0;
    for (int frames = 200; frames >= 0; frames--) {
      CompletableFuture<String> stage = new CompletableFuture<>();
      SoftwareQueue<Runnable> waiting = executor.newQueue("waiting");
      waiting.waitFor(Event.from(stage));
      waiting.enqueue(Rig.NO_OP);
      rig.awaitParked();
      int spare = frames;
      boolean[] hasReturned = {false};
      Thread caller =
          new Thread(null, () -> completeAbove(spare, stage, hasReturned), "caller", 256 << 10);
      caller.start();
      caller.join();

      if (hasReturned[0]) {
        returned++;
        assertThat(waiting.synchronize(Duration.ofSeconds(10))).as("%d frames", frames).isTrue();
      }
      neighbour.enqueue(Rig.NO_OP);
      neighbour.synchronize();
    }
    assertThat(returned).isPositive();
    assertThat(executor.isHealthy()).isTrue();
  }

  @Test
  void withTooLittleStackForACallAnotherThreadCompletesTheEvent() {
    CompletableFuture<String> stage = new CompletableFuture<>();
    Event event = Event.from(stage);

    new Thread(null, () -> completeOnceRefused(stage), "caller", 256 << 10).start();

    Rig.until(event::isComplete);
    assertThat(event.failure()).isEmpty();
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void completeOnceRefused(CompletableFuture<String> stage) {
    try {
      StackSpace.requireInOwnFrame();
    } catch (StackOverflowError refused) {
      stage.complete("done");
      return;
    }
    completeOnceRefused(stage);
  }

  /** Returns how many frames it is from the end of the stack. */
  @SuppressWarnings("InfiniteRecursion")
  private static int completeAbove(
      int frames, CompletableFuture<String> stage, boolean[] hasReturned) {
    try {
      int below = completeAbove(frames, stage, hasReturned);
      if (below == frames) {
        hasReturned[0] = stage.complete("done");
      }
      return below + 1;
    } catch (StackOverflowError end) {
      return 0;
    }
  }

  private static int callOnce(Operation operation, Scene scene) {
    operation.call.accept(scene);
    return 0;
  }

  /** Returns how often the call overflowed. */
  private static int callAtTheEnd(Operation operation, Scene scene) {
    int[] overflows = {0};
    descend(operation, scene, overflows);
    return overflows[0];
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void descend(Operation operation, Scene scene, int[] overflows) {
    try {
      descend(operation, scene, overflows);
    } catch (StackOverflowError end) {
      overflows[0]++;
      operation.call.accept(scene);
      overflows[0]--;
    }
  }
}
