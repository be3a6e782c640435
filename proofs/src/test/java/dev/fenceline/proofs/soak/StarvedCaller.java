package dev.fenceline.proofs.soak;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.queues.MemoryReserve;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Makes each kind of call on a new thread, with less and less heap left. A call may throw, and the
 * device may be lost. But once a call has had a visible effect, all that waits for it must go on.
 * That holds also if the heap is full for a second time, with the reserve used up.
 */
final class StarvedCaller {
  private static final int[] SPARE_BYTES = {-1, 0, 32, 100, 200, 400, 1000};
  private static final int PLENTY = -1;
  private static final boolean IS_FULL_TWICE = Boolean.getBoolean("twice");

  static Object[] ballast;

  @SuppressWarnings("unused")
  private static byte[] room;

  private StarvedCaller() {}

  @SuppressWarnings("ImmutableEnumChecker")
  enum Operation {
    SIGNAL(scene -> scene.timeline.signal(1), Scene::hasTimelineEnded),
    FAIL(scene -> scene.timeline.fail(scene.cause), Scene::hasTimelineEnded),
    COMPLETE_STAGE(scene -> scene.stage.complete(null), scene -> scene.stage.isDone()),
    FAIL_STAGE(
        scene -> scene.stage.completeExceptionally(scene.cause), scene -> scene.stage.isDone()),
    CANCEL(scene -> scene.held.cancel(), Scene::hasHeldFailed),
    QUEUED_SIGNAL(scene -> scene.idle.signal(scene.timeline, 1), Scene::hasIdleAccepted),
    SHARED_SIGNAL(scene -> scene.shared.signal(scene.timeline, 1), Scene::hasSharedAccepted),
    SHARED_ENQUEUE(scene -> scene.shared.enqueue(scene.signalling), Scene::hasSharedAccepted),
    CALLBACK(scene -> scene.idle.callback(scene.signalling), Scene::hasIdleAccepted);

    final Consumer<Scene> call;
    final Predicate<Scene> hasEffect;

    Operation(Consumer<Scene> call, Predicate<Scene> hasEffect) {
      this.call = call;
      this.hasEffect = hasEffect;
    }
  }

  /** Several queues and futures that wait for one timeline, one stage or one held queue. */
  static final class Scene {
    final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2));
    final Timeline timeline = Timeline.create("go");
    final Runnable signalling = () -> timeline.signal(1);
    final CompletableFuture<Void> stage = new CompletableFuture<>();
    final Exception cause = new Exception("on purpose");
    final SoftwareQueue<Runnable> idle = executor.newQueue("idle");
    final SoftwareQueue<Runnable> shared = executor.queue("shared").shared().open();
    final SoftwareQueue<Runnable> held = executor.newQueue("held");
    final CountDownLatch waiting = new CountDownLatch(6);

    Scene(Operation operation) {
      shared.record(); // A new thread's first call then finds this one's entry.
      held.waitFor(Timeline.create("never").at(1));
      Event source =
          switch (operation) {
            case COMPLETE_STAGE, FAIL_STAGE -> Event.from(stage);
            case CANCEL -> held.record();
            default -> timeline.at(1);
          };
      List<Event> awaited = new ArrayList<>(List.of(source, source, source));
      for (int i = 0; i < 3; i++) {
        SoftwareQueue<Runnable> queue = executor.newQueue("waiting", i % 2);
        queue.waitFor(source);
        awaited.add(queue.record());
      }
      for (Event event : awaited) {
        CompletableFuture<?> unused =
            event.toCompletableFuture().whenComplete((value, thrown) -> waiting.countDown());
      }
    }

    /**
     * A lost device may never run the command that was to signal, and that command may itself run
     * out of memory. This then gives the signal.
     */
    boolean awaitWaiters(Operation operation) throws InterruptedException {
      boolean needsACommand =
          operation == Operation.CALLBACK || operation == Operation.SHARED_ENQUEUE;
      for (int look = 0; look < 100; look++) {
        if (waiting.await(100, TimeUnit.MILLISECONDS)) {
          return true;
        }
        if (needsACommand && (!executor.isHealthy() || hasFailedToSignal())) {
          signalling.run();
        }
      }
      return false;
    }

    private boolean hasFailedToSignal() {
      return !hasTimelineEnded()
          && (idle.record().failure().isPresent() || shared.record().failure().isPresent());
    }

    boolean hasTimelineEnded() {
      return timeline.at(1).isComplete();
    }

    boolean hasHeldFailed() {
      try {
        held.enqueue(signalling);
        return false;
      } catch (CommandFailedException refused) {
        return true;
      }
    }

    boolean hasIdleAccepted() {
      return idle.stats().accepted() > 0;
    }

    boolean hasSharedAccepted() {
      return shared.stats().accepted() > 0;
    }
  }

  @SuppressWarnings("ThreadPriorityCheck")
  public static void main(String[] args) throws InterruptedException {
    // The verdict needs the JDK's classes for output, which a first use on a full heap would break.
    System.out.println("full twice: " + IS_FULL_TWICE);
    List<String> stuck = new ArrayList<>();
    for (int spare : SPARE_BYTES) { // The first round loads the classes.
      for (Operation operation : Operation.values()) {
        System.gc(); // The executor takes its reserve only while there is free heap.
        Scene scene = new Scene(operation);
        while (Thread.getAllStackTraces().keySet().stream().anyMatch(StarvedCaller::isAtWork)) {
          Thread.yield();
        }
        Thread caller = new Thread(() -> callWith(spare, operation, scene));
        caller.start();
        caller.join();
        System.gc();
        scene.shared.record(); // Another thread's error must not have harmed this one's use.
        boolean mustGoOn = spare == PLENTY || operation.hasEffect.test(scene);
        if (mustGoOn && !scene.awaitWaiters(operation)) {
          stuck.add(operation + " with room for " + spare + " bytes");
        }
        scene.executor.abort();
      }
    }
    System.out.println("left waiting: " + stuck);
    Runtime.getRuntime().halt(stuck.isEmpty() ? 0 : 1);
  }

  private static boolean isAtWork(Thread thread) {
    return thread.getName().startsWith("fenceline") && thread.getState() == Thread.State.RUNNABLE;
  }

  private static void callWith(int spare, Operation operation, Scene scene) {
    if (spare != PLENTY) {
      OutOfMemoryError full = new OutOfMemoryError();
      room = new byte[spare];
      fillTheHeap();
      if (IS_FULL_TWICE) {
        MemoryReserve.FOR_CARRYING_ON.releaseFor(full);
        MemoryReserve.FOR_A_LOSS.releaseFor(full);
        fillTheHeap();
      }
      room = null;
    }
    try {
      operation.call.accept(scene);
    } catch (OutOfMemoryError refused) {
      // The call may refuse.
    } finally {
      ballast = null;
    }
  }

  static void fillTheHeap() {
    for (int size = 1 << 16; size > 0; size /= 16) {
      try {
        while (true) {
          ballast = size > 1 ? new Object[] {ballast, new byte[size]} : new Object[] {ballast};
        }
      } catch (OutOfMemoryError full) {
        // Smaller arrays fill what is left.
      }
    }
  }
}
