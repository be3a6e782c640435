package dev.fenceline.proofs.soak;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.scope.Scope;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Fails each allocation of each call that ends a scope, and of the helpers' work for it, or all
 * from that one on. Each resource must then be closed exactly once and not too early, no failure
 * may be lost, and the future must have an outcome that fits.
 */
public final class StarvedScope implements Callable<List<String>> {
  private static final String RESULT = "result";

  private static final Set<Call> STOPS = Set.of(Call.CANCEL, Call.CANCEL_THE_FUTURE, Call.EXPIRE);

  /** What the scope meets. */
  private enum Work {
    NONE,
    SUCCEEDS,
    FAILS,
    RESULT_THROWS,
    RESOURCE_THROWS
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private enum Call {
    OWN(scene -> {}, Scene::ownAnother),
    FINISH(scene -> {}, Scene::finish),
    CLOSE(scene -> {}, scene -> scene.scope.close()),
    CANCEL(Scene::finish, scene -> scene.scope.cancel()),
    CANCEL_THE_FUTURE(Scene::finish, scene -> scene.future.cancel(false)),
    EXPIRE(Scene::finish, scene -> scene.scope.cancelAfter(Duration.ZERO)),
    RUN_THE_HELPERS(Scene::finishAndRunTheWork, Scene::runHelpers);

    final Consumer<Scene> before;
    final Consumer<Scene> action;

    Call(Consumer<Scene> before, Consumer<Scene> action) {
      this.before = before;
      this.action = action;
    }
  }

  @Override
  public List<String> call() {
    List<String> faults = new ArrayList<>();
    int checked = 0;
    for (Work work : Work.values()) {
      for (Call call : Call.values()) {
        boolean unused = hasFailed(work, call, Integer.MAX_VALUE, 0, faults); // Loads the classes.
        for (int failing : List.of(1, Integer.MAX_VALUE)) {
          int succeeding = 0;
          while (faults.size() < 5 && hasFailed(work, call, succeeding++, failing, faults)) {
            checked++;
          }
        }
      }
    }
    return checked < 200 && faults.isEmpty()
        ? List.of("only " + checked + " were checked")
        : faults;
  }

  private static boolean hasFailed(
      Work work, Call call, int succeeding, int failing, List<String> faults) {
    Scene scene = new Scene(work);
    call.before.accept(scene);
    AtomicBoolean hasReturned = new AtomicBoolean();
    Runnable action =
        () -> {
          call.action.accept(scene);
          hasReturned.set(true);
        };
    boolean hasFailed = FailingAllocations.failDuring(action, succeeding, failing);
    String fault = scene.end(hasReturned.get() && STOPS.contains(call) && work != Work.NONE);
    if (fault != null) {
      faults.add(
          "%s %s, %d allocations from %d: %s, at %s"
              .formatted(
                  work, call, failing, succeeding, fault, FailingAllocations.firstFailureSite()));
    }
    return hasFailed;
  }

  private static final class Scene {
    final Scope<Runnable> scope;
    CompletableFuture<String> future;

    /** The helpers' tasks, which run only on the thread of the scene. */
    private final Queue<Runnable> batches = new ConcurrentLinkedQueue<>();

    private final WorkExecutor<Runnable> executor =
        WorkExecutor.builder(HostDevice.withQueues(1)).completionExecutor(batches::add).build();
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final List<AtomicInteger> closes = new ArrayList<>();
    private final AtomicInteger results = new AtomicInteger();
    private final List<SoftwareQueue<Runnable>> queues = new ArrayList<>();
    private final LoggedFailures log = new LoggedFailures();
    private final Work work;
    private volatile Throwable thrown;
    private volatile boolean isClosedEarly;

    Scene(Work work) {
      this.work = work;
      scope = Scope.open(executor, "request");
      ownAnother();
      scope.own(() -> throwIf(Work.RESOURCE_THROWS));
      ownAnother();
      if (work != Work.NONE) {
        SoftwareQueue<Runnable> queue = scope.newQueue();
        queue.waitFor(Event.from(started));
        queue.enqueue(() -> throwIf(Work.FAILS));
        queues.add(queue);
      }
    }

    void ownAnother() {
      AtomicInteger count = new AtomicInteger();
      scope.own(
          () -> {
            count.incrementAndGet();
            if (!queues.isEmpty() && !started.isDone()) {
              isClosedEarly = true;
            }
          });
      closes.add(count);
    }

    void finish() {
      future =
          scope.finish(
              () -> {
                results.incrementAndGet();
                throwIf(Work.RESULT_THROWS);
                return RESULT;
              });
    }

    void finishAndRunTheWork() {
      finish();
      started.complete(null);
      for (SoftwareQueue<Runnable> queue : queues) {
        await(() -> queue.record().settled().isComplete() && !batches.isEmpty());
      }
    }

    boolean runHelpers() {
      for (Runnable batch = batches.poll(); batch != null; batch = batches.poll()) {
        batch.run();
      }
      return true;
    }

    /** Does as a try block would, and returns what is wrong, or null. */
    String end(boolean hasStopped) {
      if (hasStopped && !await(() -> runHelpers() && future.isCompletedExceptionally())) {
        return "the stop is lost";
      }
      scope.close();
      started.complete(null);
      await(() -> runHelpers() && isClosed() && (future == null || future.isDone()));
      boolean isTold = await(() -> runHelpers() && isAnyFailureTold());
      executor.abort();
      if (!isClosed() || isClosedEarly || results.get() > 1) {
        return "closes %s, early: %s, results: %s".formatted(closes, isClosedEarly, results);
      }
      if (!isTold) {
        return "the failure is lost";
      }
      if (future == null || future.isCompletedExceptionally()) {
        return null;
      }
      return thrown == null && RESULT.equals(future.getNow(null))
          ? null
          : "the future is " + future;
    }

    private boolean isAnyFailureTold() {
      Throwable given = future == null ? null : future.handle((value, own) -> own).getNow(null);
      return thrown == null || LoggedFailures.tellsOf(given, thrown) || log.include(thrown);
    }

    private boolean isClosed() {
      return closes.stream().allMatch(count -> count.get() == 1);
    }

    private void throwIf(Work kind) {
      if (work == kind) {
        IllegalStateException failure = new IllegalStateException("on purpose");
        thrown = failure;
        throw failure;
      }
    }
  }

  static boolean await(BooleanSupplier condition) {
    Deadline patience = Deadline.afterNanos(10_000_000_000L);
    while (!condition.getAsBoolean()) {
      if (patience.hasPassed()) {
        return false;
      }
      Thread.onSpinWait();
    }
    return true;
  }
}
