package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.memory.BufferPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Threads share a small pool, under seeded random cancels, resets, failures and aborts. Each
 * acquire numbers its buffer's use. No command may meet a later use, or a freed buffer.
 */
class RandomPoolTest {
  private static final int ROUNDS = Integer.getInteger("programs", 1000) / 50;
  private static final int LIMIT = 1024;

  @RegisterExtension final Rig rig = new Rig();

  private final List<String> breaches = new CopyOnWriteArrayList<>();
  private final AtomicLong allocated = new AtomicLong();
  private final LongAdder commands = new LongAdder();

  private final class Buffer {
    final long size;
    final AtomicInteger uses = new AtomicInteger();
    final AtomicInteger latestBegun = new AtomicInteger();
    volatile boolean isFreed;

    Buffer(long size) {
      this.size = size;
      expect(allocated.addAndGet(size) <= LIMIT, "the limit is exceeded");
    }

    void free() {
      expect(!isFreed, "a buffer is freed twice");
      isFreed = true;
      allocated.addAndGet(-size);
    }

    Runnable command(int use, int spins, boolean throwing) {
      return () -> {
        latestBegun.accumulateAndGet(use, Math::max);
        IntStream.range(0, spins).forEach(spin -> Thread.onSpinWait());
        expect(latestBegun.get() == use, "a buffer is in two uses");
        expect(!isFreed, "a buffer is freed while in use");
        commands.increment();
        Objects.checkIndex(throwing ? 1 : 0, 1);
      };
    }
  }

  @Test
  @Tag(Rig.LENGTHY)
  @Tag(Rig.HOST_ONLY)
  void noBufferIsEverInTwoUses() throws Exception {
    long reusesBehindAWait = 0;
    for (int round = 0; round < ROUNDS; round++) {
      BufferPool<Buffer> pool = BufferPool.create(Buffer::new, Buffer::free, LIMIT);
      List<WorkExecutor<Runnable>> executors = List.of(rig.start(2), rig.start(1));
      List<SoftwareQueue<Runnable>> queues =
          IntStream.range(0, 6)
              .mapToObj(i -> executors.get(i / 4).queue("q" + i).shared().capacity(16).open())
              .toList();
      List<Call> clients = new ArrayList<>();
      for (int client = 0; client < 3; client++) {
        SplittableRandom random = new SplittableRandom(3L * round + client);
        clients.add(
            Call.start(
                "client",
                () ->
                    IntStream.range(0, 300)
                        .forEach(i -> step(pool, queues, executors.get(1), random))));
      }
      for (Call client : clients) {
        client.join();
      }
      reusesBehindAWait += pool.stats().reusesBehindAWait();
      pool.close();
      Rig.until(() -> allocated.get() == 0);
      executors.forEach(WorkExecutor::abort);

      assertThat(breaches).as("round %d", round).isEmpty();
    }
    assertThat(reusesBehindAWait).isGreaterThan(ROUNDS);
    assertThat(commands.sum()).isGreaterThan(100L * ROUNDS);
  }

  private void step(
      BufferPool<Buffer> pool,
      List<SoftwareQueue<Runnable>> queues,
      WorkExecutor<Runnable> abortable,
      SplittableRandom random) {
    SoftwareQueue<Runnable> queue = queues.get(random.nextInt(queues.size()));
    SoftwareQueue<Runnable> other = queues.get(random.nextInt(queues.size()));
    if (random.nextInt(1500) == 0) {
      abortable.abort();
    }
    tolerate(queue::reset);
    tolerate(() -> use(pool, queue, other, random));
  }

  private void use(
      BufferPool<Buffer> pool,
      SoftwareQueue<Runnable> queue,
      SoftwareQueue<Runnable> other,
      SplittableRandom random) {
    Buffer buffer = pool.acquire(queue, 64L << random.nextInt(4));
    int use = buffer.uses.incrementAndGet();
    boolean isShared = random.nextInt(12) == 0;
    try {
      if (random.nextInt(10) == 0) {
        queue.cancel();
        queue.reset();
      }
      queue.enqueue(buffer.command(use, random.nextInt(3000), random.nextInt(30) == 0));
      if (isShared) {
        // A cancel and a reset by another client could drop a wait of this one's.
        queue.record().settled().toCompletableFuture().join();
        other.enqueue(buffer.command(use, random.nextInt(3000), false));
      }
      if (random.nextInt(20) == 0) {
        queue.cancel();
      }
    } finally {
      pool.release(isShared ? List.of(queue, other) : List.of(queue), buffer);
    }
  }

  private static void tolerate(Runnable call) {
    try {
      call.run();
    } catch (CommandFailedException | IllegalStateException refused) {
      // The queue has failed, or its executor was aborted.
    }
  }

  private void expect(boolean holds, String otherwise) {
    if (!holds) {
      breaches.add(otherwise);
    }
  }
}
