package dev.fenceline.device.kit;

import static org.awaitility.Awaitility.await;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two threads that run batches in order: a correct device, unless it is given a defect. */
final class PlainDevice implements Device<Runnable> {
  private final Defect defect;
  private final List<Lane> lanes;
  private final ClockDomain clock = ClockDomain.of("plain", Duration.ofNanos(1), 0);

  /** The defect may be null. */
  PlainDevice(Defect defect) {
    this.defect = defect;
    this.lanes = List.of(new Lane(), new Lane());
  }

  @Override
  public int queueCount() {
    return lanes.size();
  }

  @Override
  public Set<Trait> traits() {
    if (defect == Defect.RETURNS_FROM_AN_INLINE_OFFER) {
      return Set.of(Trait.IN_ORDER, Trait.RUNS_INLINE);
    }
    return defect == Defect.REORDERS_BATCHES || defect == Defect.NEVER_COMPLETES
        ? Set.of(Trait.IN_ORDER)
        : Set.of(Trait.IN_ORDER, Trait.CAN_SKIP, Trait.DEVICE_WAITS);
  }

  @Override
  public Optional<ClockDomain> clock() {
    return Optional.of(clock);
  }

  @Override
  public List<HardwareQueue<Runnable>> start(Host host) {
    lanes.forEach(
        lane ->
            lane.thread = Executors.newSingleThreadExecutor(task -> host.newThread("lane", task)));
    lanes.forEach(lane -> lane.thread.execute(() -> {}));
    return List.copyOf(lanes);
  }

  @Override
  public void abort() {}

  @Override
  public void close() {
    if (defect != Defect.LEAKS_A_THREAD) {
      lanes.forEach(lane -> lane.thread.shutdown());
      await()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> lanes.stream().allMatch(lane -> lane.thread.isTerminated()));
    }
  }

  private final class Lane implements HardwareQueue<Runnable> {
    private final Map<Long, CompletableFuture<Void>> signals = new ConcurrentHashMap<>();
    private final Semaphore room =
        new Semaphore(defect == Defect.BLOCKS_UNDECLARED ? 4 : Integer.MAX_VALUE);
    private ExecutorService thread;

    @Override
    public boolean offer(Batch<Runnable> batch) {
      room.acquireUninterruptibly();
      long sequence = batch.sequence();
      if (defect == Defect.REORDERS_BATCHES && sequence == 2) {
        return true; // It puts this one aside, and goes on to the next.
      }
      if (defect == Defect.IGNORES_WAITS && batch.awaited() != null) {
        batch.completed();
        return true;
      }
      if (defect == Defect.STAMPS_AS_IT_IS_OFFERED && batch.isTimestamp()) {
        batch.stamped(System.nanoTime());
      }
      List<Runnable> taken =
          defect == Defect.TAKES_AHEAD || defect == Defect.REORDERS_BATCHES
              ? takeAll(batch)
              : List.of();
      thread.execute(() -> run(batch, sequence, taken));
      return true;
    }

    @Override
    public void flush() {}

    @Override
    public long poll() {
      if (defect == Defect.BLOCKS_IN_POLL) {
        CompletableFuture.runAsync(() -> {}, thread).join();
      }
      return defect == Defect.POLLS_FOR_EVER ? 1_000_000 : NEVER;
    }

    private void run(Batch<Runnable> batch, long sequence, List<Runnable> taken) {
      Signal awaited = batch.awaited();
      if (awaited != null) {
        lanes.get(awaited.hardwareQueue()).signal(awaited.sequence()).join();
      }
      if (defect == Defect.SIGNALS_BEFORE_REPORTING && awaited == null) {
        signal(sequence).complete(null);
        lanes.get(1).signal(1).join(); // The wait has completed.
      }
      taken.forEach(Runnable::run);
      if (batch.isTimestamp()
          && defect != Defect.STAMPS_AS_IT_IS_OFFERED
          && defect != Defect.FORGETS_THE_STAMP) {
        batch.stamped(
            System.nanoTime() + (defect == Defect.STAMPS_ON_A_CLOCK_FOR_EACH_QUEUE ? skew() : 0));
      }
      runAndComplete(batch);
      signal(sequence).complete(null);
      room.release();
    }

    private void runAndComplete(Batch<Runnable> batch) {
      if (defect == Defect.COMPLETES_EARLY) {
        List<Runnable> commands = takeAll(batch);
        commands.get(0).run();
        batch.completed();
        return;
      }
      if (defect == Defect.REORDERS_COMMANDS && batch.size() > 2) {
        List<Runnable> commands = takeAll(batch);
        Collections.reverse(commands);
        commands.forEach(Runnable::run);
      }
      batch.runAll(command -> runOne(batch, command));
      if (defect != Defect.NEVER_COMPLETES) {
        batch.completed();
      }
      if (defect == Defect.COMPLETES_TWICE) {
        batch.completed();
      }
    }

    private void runOne(Batch<Runnable> batch, Runnable command) {
      try {
        command.run();
      } catch (Error fault) {
        if (defect == Defect.BLAMES_THE_WRONG_COMMAND) {
          batch.failed(0, fault);
        } else if (defect != Defect.SWALLOWS_A_FAULT) {
          throw fault;
        }
      }
      if (defect == Defect.HAS_A_CLOCK_FOR_EACH_QUEUE) {
        long now = System.nanoTime() + skew();
        batch.ran(0, now, now);
      }
      if (defect == Defect.REPEATS_A_COMMAND) {
        command.run();
      }
    }

    private long skew() {
      return lanes.indexOf(this) * 60_000_000_000L;
    }

    private CompletableFuture<Void> signal(long sequence) {
      return signals.computeIfAbsent(sequence, key -> new CompletableFuture<>());
    }

    private static List<Runnable> takeAll(Batch<Runnable> batch) {
      return Stream.generate(batch::next)
          .takeWhile(Objects::nonNull)
          .collect(Collectors.toCollection(ArrayList::new));
    }
  }
}
