package dev.fenceline.executor;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Custodian;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** A device with no thread. The test decides when each batch runs; its commands are labels. */
final class ManualDevice implements Device<String> {
  final List<ManualQueue> queues;
  final List<String> ran = new ArrayList<>();
  private final Set<Trait> traits;
  volatile ClockDomain clock = ClockDomain.of("manual", Duration.ofNanos(1), 0);
  volatile Custodian<String> custodian;
  volatile long time;
  volatile Host host;
  volatile int closes;
  volatile boolean runsOnHost;
  volatile Runnable onAbort = () -> {};
  volatile Runnable onClose = () -> {};

  ManualDevice(int count, Trait... traits) {
    this.traits = Set.of(traits);
    this.queues = Stream.generate(ManualQueue::new).limit(count).toList();
  }

  @Override
  public int queueCount() {
    return queues.size();
  }

  @Override
  public Set<Trait> traits() {
    return traits;
  }

  @Override
  public Optional<ClockDomain> clock() {
    return Optional.ofNullable(clock);
  }

  @Override
  public Optional<Custodian<String>> custodian() {
    return Optional.ofNullable(custodian);
  }

  @Override
  public List<HardwareQueue<String>> start(Host host) {
    this.host = host;
    return List.copyOf(queues);
  }

  @Override
  public void abort() {
    onAbort.run();
  }

  @Override
  public synchronized void close() {
    onClose.run();
    closes = closes + 1;
  }

  final class ManualQueue implements HardwareQueue<String> {
    final Deque<Batch<String>> batches = new ConcurrentLinkedDeque<>();
    final Set<Thread> callers = ConcurrentHashMap.newKeySet();
    volatile int room = Integer.MAX_VALUE;
    final Set<Thread> attachedOn = ConcurrentHashMap.newKeySet();
    volatile Runnable onOffer = () -> {};
    volatile LongSupplier onPoll = () -> NEVER;
    volatile boolean flushed = true;

    @Override
    public void attach() {
      attachedOn.add(Thread.currentThread());
    }

    @Override
    public boolean offer(Batch<String> batch) {
      callers.add(Thread.currentThread());
      onOffer.run();
      if (batches.size() >= room) {
        return false;
      }
      flushed = false;
      return batches.add(batch);
    }

    @Override
    public void flush() {
      flushed = true;
    }

    @Override
    public long poll() {
      return onPoll.getAsLong();
    }

    int commandsHeld() {
      return batches.stream().mapToInt(Batch::size).sum();
    }

    /** Takes the oldest batch's commands. One whose label starts with "!" fails. */
    Batch<String> begin() {
      Batch<String> batch = batches.remove();
      if (batch.isTimestamp()) {
        batch.stamped(time);
      }
      if (runsOnHost) {
        batch.runAll(ran::add);
      }
      int index = 0;
      for (String command = batch.next(); command != null; command = batch.next(), index++) {
        ran.add(command);
        if (command.startsWith("!")) {
          batch.failed(index, new IllegalStateException(command));
        }
      }
      return batch;
    }

    void runNext() {
      begin().completed();
    }
  }
}
