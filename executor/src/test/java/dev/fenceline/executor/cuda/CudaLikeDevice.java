package dev.fenceline.executor.cuda;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The SPI over a {@link FakeDriver}, written as it would be over CUDA. A kernel is a Runnable. */
public final class CudaLikeDevice implements Device<Runnable> {
  private static final long POLL_NANOS = 20_000;

  private final FakeDriver driver = new FakeDriver();
  private final List<StreamQueue> queues;
  private final ClockDomain clock = ClockDomain.of("fake-gpu", Duration.ofNanos(1), 0);

  public CudaLikeDevice(int streams) {
    queues = Stream.generate(StreamQueue::new).limit(streams).toList();
  }

  @Override
  public int queueCount() {
    return queues.size();
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.IN_ORDER, Trait.DEVICE_WAITS, Trait.SUBMIT_MAY_BLOCK);
  }

  @Override
  public Optional<ClockDomain> clock() {
    return Optional.of(clock);
  }

  @Override
  public List<HardwareQueue<Runnable>> start(Host host) {
    return List.copyOf(queues);
  }

  /** CUDA can stop neither a kernel nor a stream's wait. */
  @Override
  public void abort() {}

  @Override
  public void close() {
    driver.destroyContext();
  }

  private record Launched(Batch<Runnable> batch, FakeDriver.Marker end, LongSupplier time) {}

  private final class StreamQueue implements HardwareQueue<Runnable> {
    /** By sequence. The worker adds, the poller removes, and other workers look for signals. */
    private final ConcurrentSkipListMap<Long, Launched> launched = new ConcurrentSkipListMap<>();

    /** The worker's own. */
    private FakeDriver.Stream stream;

    @Override
    public void attach() {
      driver.bindContext();
    }

    @Override
    public boolean offer(Batch<Runnable> batch) {
      if (stream == null) {
        stream = driver.newStream();
      }
      Signal signal = batch.awaited();
      Launched source =
          signal == null
              ? null
              : queues.get(signal.hardwareQueue()).launched.get(signal.sequence());
      if (source != null) { // Or it has completed already.
        driver.waitFor(stream, source.end());
      }
      for (Runnable kernel = batch.next(); kernel != null; kernel = batch.next()) {
        driver.launch(stream, kernel);
      }
      LongSupplier time = batch.isTimestamp() ? driver.recordTime(stream) : null;
      launched.put(batch.sequence(), new Launched(batch, driver.record(stream), time));
      return true;
    }

    @Override
    public void flush() {}

    @Override
    public long poll() {
      for (Launched oldest : launched.values()) {
        if (!driver.query(oldest.end())) {
          return POLL_NANOS;
        }
        launched.pollFirstEntry();
        if (oldest.time() != null) {
          oldest.batch().stamped(oldest.time().getAsLong());
        }
        oldest.batch().completed();
      }
      return NEVER;
    }
  }
}
