package dev.fenceline.proofs.soak;

import static org.awaitility.Awaitility.await;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.rig.QuietLog;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Runs 64 producers on one executor until so many commands have run, while another thread
 * interrupts them and cancels their queues. After each tenth all queues are closed, and the heap
 * and the threads are measured. The choices are seeded; the schedule is the machine's.
 */
public final class Soak {
  private static final int PRODUCERS = 64;
  private static final int ROUNDS = 10;
  private static final long HEAP_SLACK = 2 << 20;
  private static final Duration STALL = Duration.ofMinutes(2);

  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(4));
  private final SharedState state = new SharedState();
  private final Phaser pause = new Phaser(PRODUCERS + 1);
  private final List<Thread> producers = new ArrayList<>();

  /** Each producer writes its own, for the thread that cancels. */
  private final AtomicReferenceArray<SoftwareQueue<Runnable>> open =
      new AtomicReferenceArray<>(PRODUCERS);

  private final long commands;

  private Soak(long commands) {
    this.commands = commands;
  }

  public static void main(String[] args) throws InterruptedException {
    QuietLog.install();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> Violation.report(thrown));
    new Soak(Long.parseLong(args[0])).run();
  }

  private void run() throws InterruptedException {
    long start = System.nanoTime();
    IntStream.range(0, PRODUCERS)
        .forEach(id -> producers.add(new Thread(() -> produce(id), "producer-" + id)));
    producers.forEach(Thread::start);
    List<Footprint> footprints = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(-1);
    for (int round = 1; round <= ROUNDS; round++) {
      disturbUntilPaused(random);
      footprints.add(Footprint.now());
      System.out.printf("%,d commands: %s%n", state.ran.get(), footprints.get(round - 1));
      footprints.get(round - 1).requireLevelWith(footprints.get(0));
      pause.arriveAndAwaitAdvance();
    }
    for (Thread producer : producers) {
      producer.join();
    }
    executor.close();
    for (SharedState.Incident incident : SharedState.Incident.values()) {
      System.out.printf("%s: %,d%n", incident, state.countOf(incident));
    }
    System.out.printf(
        "soak passed: processors %d, seconds %d%n",
        Runtime.getRuntime().availableProcessors(),
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
  }

  private void produce(int id) {
    SplittableRandom random = new SplittableRandom(id);
    for (int round = 1; round <= ROUNDS; round++) {
      while (state.ran.get() < commands * round / ROUNDS) {
        SoftwareQueue<Runnable> queue =
            executor
                .queue("q" + id)
                .capacity(spread(random, 12, 4))
                .maxInFlight(spread(random, 11, 3))
                .open();
        open.set(id, queue);
        state.ran.addAndGet(new QueueUser(queue, state, random).live(spread(random, 15, 1)));
      }
      open.set(id, null);
      pause.arriveAndAwaitAdvance();
    }
  }

  /**
   * From 1 to a power of two. Each further draw makes a small value rarer, since those are slow.
   */
  private static int spread(SplittableRandom random, int mostBits, int draws) {
    return 1 + random.nextInt(1 << random.ints(draws, 0, mostBits + 1).max().orElseThrow());
  }

  private void disturbUntilPaused(SplittableRandom random) {
    long ran = state.ran.get();
    long progressAt = System.nanoTime();
    while (pause.getUnarrivedParties() > 1) {
      LockSupport.parkNanos(500_000); // Sets the rate of disturbances.
      int victim = random.nextInt(PRODUCERS);
      SoftwareQueue<Runnable> queue = open.get(victim);
      if (queue != null && random.nextInt(8) == 0) {
        queue.cancel();
      } else {
        producers.get(victim).interrupt();
      }
      if (state.ran.get() != ran) {
        ran = state.ran.get();
        progressAt = System.nanoTime();
      }
      Violation.require(System.nanoTime() - progressAt < STALL.toNanos(), "G9: no progress");
    }
  }

  private record Footprint(long heapBytes, int threads) {
    static Footprint now() {
      Set<Thread> threads =
          await()
              .pollInSameThread()
              .dontCatchUncaughtExceptions()
              .atMost(STALL)
              .until(() -> Thread.getAllStackTraces().keySet(), Footprint::hasNoHelper);
      System.gc();
      return new Footprint(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(), threads.size());
    }

    /** The helpers that log failures must end by themselves while the producers pause. */
    private static boolean hasNoHelper(Set<Thread> threads) {
      return threads.stream().noneMatch(each -> each.getName().matches("fenceline-(relay|helper)"));
    }

    void requireLevelWith(Footprint first) {
      Violation.require(heapBytes <= first.heapBytes + HEAP_SLACK, "G8: the heap grows");
      Violation.require(threads <= first.threads, "G8: the threads multiply");
    }
  }
}
