package dev.fenceline.proofs.soak;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.SystemParker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Has virtual threads block in every way that the library offers, all at once, and prints what ran,
 * how often one was pinned to its carrier, and how often one was asked to spin.
 */
public final class ManyVirtualThreads {
  private static final int THREADS = 10_000;
  private static final String PINNED = "jdk.VirtualThreadPinned";

  private final AtomicLong ran = new AtomicLong();
  private final AtomicLong spun = new AtomicLong();

  private final Timeline start = Timeline.create("start");

  private final ExecutorService virtual;

  private ManyVirtualThreads() throws ReflectiveOperationException {
    virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  /** Pins the thread that initializes it, once, to show that the recording can see that. */
  private static final class Pinner {
    static final boolean PINNED = pin();

    private static boolean pin() {
      LockSupport.parkNanos(1_000_000);
      return true;
    }
  }

  public static void main(String[] args) throws Exception {
    // A thread that initializes a class pins, and so does one that waits for it.
    new ManyVirtualThreads().run(1);
    ManyVirtualThreads crowd = new ManyVirtualThreads();
    Path file = Path.of("pinned.jfr");
    try (Recording recording = new Recording()) {
      recording.enable(PINNED).withThreshold(Duration.ZERO).withStackTrace();
      recording.start();
      crowd.virtual.submit(() -> Pinner.PINNED).get();
      crowd.run(THREADS);
      recording.dump(file);
    }
    // The JDK pins briefly in its own class loading and linking, which is not the library's
    // waiting.
    List<RecordedEvent> pinned =
        RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().equals(PINNED))
            .filter(event -> event.getString("blockingOperation").contains("park"))
            .toList();
    pinned.stream().skip(1).limit(1).forEach(System.out::println);
    System.out.printf(
        "ran %d, pinned %d, spun %d%n", crowd.ran.get(), pinned.size() - 1, crowd.spun.get());
  }

  private void run(int threads) throws Exception {

    try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2))) {
      SoftwareQueue<Runnable> shared = executor.queue("shared").shared().capacity(16).open();
      CountDownLatch arrived = new CountDownLatch(threads);
      List<Future<?>> calls =
          Stream.<Future<?>>generate(() -> virtual.submit(() -> serve(executor, shared, arrived)))
              .limit(threads)
              .toList();
      arrived.await(); // This never happens if a waiter pins its carrier.
      start.signal(1);
      for (Future<?> call : calls) {
        call.get();
      }
    }
  }

  private boolean serve(
      WorkExecutor<Runnable> executor, SoftwareQueue<Runnable> shared, CountDownLatch arrived)
      throws InterruptedException {
    Runnable command = ran::incrementAndGet;
    // Every spin and yield of the library is a pause that this parker makes.
    SystemParker.INSTANCE.spinUntil(
        () -> false, waited -> spun.incrementAndGet() < 0, Deadline.FOREVER);
    try (SoftwareQueue<Runnable> own = executor.queue("own").capacity(1).open()) {
      own.waitFor(start.at(1));
      arrived.countDown();
      own.enqueue(command);
      own.callback(command, virtual);
      own.enqueue(command);
      shared.enqueue(command);
      shared.enqueue(command);
      shared.synchronize();
      return own.synchronize(Duration.ofMinutes(2));
    }
  }
}
