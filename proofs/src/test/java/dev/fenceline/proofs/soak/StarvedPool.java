package dev.fenceline.proofs.soak;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.executor.memory.Lease;
import dev.fenceline.executor.memory.PoolStats;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Fails each allocation of each call on a buffer pool, or all from that one on. The caller then
 * releases what it was given. Every buffer must end up freed exactly once, by a trim or the close.
 */
public final class StarvedPool implements Callable<List<String>> {
  private static final long SIZE = 64;
  private static final long LIMIT = 2 * SIZE;

  /** Where the pool's buffers are before the call. */
  private enum Start {
    EMPTY,
    IDLE,
    RELEASED_BY_THIS_QUEUE,
    RELEASED_BY_ANOTHER,
    HELD
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private enum Call {
    TRY_ACQUIRE(scene -> scene.buffer = scene.pool.tryAcquire(scene.queue, SIZE).orElse(null)),
    TRY_LEASE(scene -> scene.lease = scene.pool.tryLease(scene.queue, SIZE).orElse(null)),
    WAIT_FOR_ALL_THE_ROOM(Scene::leaseAllTheRoom),
    CLOSE_THE_LEASES(scene -> scene.held.forEach(Lease::close)),
    TRIM(scene -> scene.pool.trim()),
    CLOSE(scene -> scene.pool.close());

    final Consumer<Scene> action;

    Call(Consumer<Scene> action) {
      this.action = action;
    }
  }

  @Override
  public List<String> call() {
    int checked = 0;
    for (Start start : Start.values()) {
      for (Call call : Call.values()) {
        call.action.accept(new Scene(start)); // Loads the classes.
        for (int failing : List.of(1, Integer.MAX_VALUE)) {
          boolean hasFailed = true;
          for (int succeeding = 0; hasFailed; succeeding++) {
            Scene scene = new Scene(start);
            hasFailed =
                FailingAllocations.failDuring(() -> call.action.accept(scene), succeeding, failing);
            if (scene.rig.executor.isHealthy()) { // A lost device owes nothing.
              checked++;
              String leak = scene.finish(call == Call.CLOSE);
              if (leak != null) {
                return List.of(
                    "%s %s, at allocation %d: %s".formatted(start, call, succeeding, leak));
              }
            }
            scene.rig.executor.abort();
          }
        }
      }
    }
    return checked < 200 ? List.of("only " + checked + " calls were checked") : List.of();
  }

  private static final class Scene {
    final SteppedExecutor<String> rig =
        new SteppedExecutor<>(options -> options, SteppedDevice.ofLabels(1, Trait.IN_ORDER));
    final SoftwareQueue<String> queue = rig.executor.newQueue("q");
    final List<Lease<Object>> held = new ArrayList<>();
    final BufferPool<Object> pool;
    Object buffer;
    Lease<Object> lease;

    private final SoftwareQueue<String> other = rig.executor.newQueue("other");
    private final AtomicInteger live = new AtomicInteger();

    Scene(Start start) {
      pool = BufferPool.create(this::allocate, freed -> live.decrementAndGet(), LIMIT);
      SoftwareQueue<String> user = start == Start.RELEASED_BY_THIS_QUEUE ? queue : other;
      if (start != Start.EMPTY) {
        held.addAll(List.of(pool.lease(user, SIZE), pool.lease(user, SIZE)));
        user.enqueue("use");
      }
      if (start != Start.HELD) {
        held.forEach(Lease::close);
      }
      if (start == Start.IDLE) {
        runAll();
      }
    }

    /** It joins the line of blocked callers, unless idle buffers make room. */
    void leaseAllTheRoom() {
      try {
        lease = pool.tryLease(queue, LIMIT, Duration.ofMillis(2)).orElse(null);
      } catch (InterruptedException interrupt) {
        throw new AssertionError(interrupt);
      }
    }

    /** Returns what is left over, or null. */
    String finish(boolean closes) {
      held.forEach(Lease::close);
      if (lease != null) {
        lease.close();
      }
      if (buffer != null) {
        pool.release(queue, buffer);
      }
      runAll();
      if (closes) {
        pool.close();
      } else {
        pool.trim();
      }
      Deadline patience = Deadline.afterNanos(10_000_000_000L); // A helper frees after a close.
      while (closes && pool.stats().allocatedBytes() > 0 && !patience.hasPassed()) {
        Thread.onSpinWait();
      }
      PoolStats stats = pool.stats();
      return live.get() == 0 && stats.allocatedBytes() == 0 && stats.acquiredBytes() == 0
          ? null
          : live + " buffers are not freed, in " + stats;
    }

    private Object allocate(long bytes) {
      live.incrementAndGet();
      return new Object();
    }

    private void runAll() {
      while (!queue.record().settled().isComplete() || !other.record().settled().isComplete()) {
        rig.runAll(1);
      }
    }
  }
}
