package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.fenceline.device.Device;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.cuda.CudaLikeDevice;
import dev.fenceline.queues.Uninterruptibly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes executors and gates, captures the log, and ends all their threads after the test. */
public final class Rig implements BeforeEachCallback, AfterEachCallback {
  /** Tags a test that needs named failures, interrupts, or a device that takes nothing ahead. */
  static final String HOST_ONLY = "host-only";

  /** Tags a test that takes too long to repeat for each mutant. */
  static final String LENGTHY = "lengthy";

  static final Runnable NO_OP = () -> {};

  /** Mutation testing shortens this, since many mutants hang. */
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 30));

  /** The labels of the commands from {@link #step}, in the order run. */
  final List<String> ran = Collections.synchronizedList(new ArrayList<>());

  final List<LogRecord> log = Collections.synchronizedList(new ArrayList<>());
  final List<Thread> threads = new CopyOnWriteArrayList<>();

  private final List<Gate> gates = new CopyOnWriteArrayList<>();
  private final List<WorkExecutor<?>> executors = new CopyOnWriteArrayList<>();
  private final Logger logger = Logger.getLogger("dev.fenceline.executor");
  private final Handler capture =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          log.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };

  public static void until(Callable<Boolean> condition) {
    await().pollInSameThread().pollInterval(Duration.ofMillis(1)).atMost(PATIENCE).until(condition);
  }

  public static void untilCollected(WeakReference<?> reference) {
    try {
      until(
          () -> {
            System.gc();
            return reference.get() == null;
          });
    } catch (ConditionTimeoutException kept) {
      throw new AssertionError("still reachable: see " + dumpHeap(), kept);
    }
  }

  private static Path dumpHeap() {
    Path file = Path.of("target", "kept-" + System.nanoTime() + ".hprof").toAbsolutePath();
    try {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(file.toString(), true);
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
    return file;
  }

  static Runnable throwing(Throwable thrown) {
    return () -> Rig.<RuntimeException>sneak(thrown);
  }

  /** Asserts that the call reports a failure, and returns it. */
  static CommandFailedException failureOf(Call.Body call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).isInstanceOf(CommandFailedException.class);
    return (CommandFailedException) thrown;
  }

  static int waitersOn(SoftwareQueue<?> queue) {
    return queue.control().state.progress.waiterCount();
  }

  /** An executor on the host device, or in the build's second pass on a fake of CUDA. */
  WorkExecutor<Runnable> start(int hardwareQueues) {
    return build(builder(newDevice(hardwareQueues)));
  }

  Device<Runnable> newDevice(int hardwareQueues) {
    return Boolean.getBoolean("cudaLike")
        ? new CudaLikeDevice(hardwareQueues)
        : HostDevice.withQueues(hardwareQueues);
  }

  <C> ExecutorBuilder<C> builder(Device<C> device) {
    return WorkExecutor.builder(device).threadFactory(this::newThread);
  }

  <C> WorkExecutor<C> build(ExecutorBuilder<C> builder) {
    WorkExecutor<C> executor = builder.build();
    executors.add(executor);
    return executor;
  }

  Thread newThread(Runnable task) {
    Thread thread = new Thread(task, "rig-" + threads.size());
    threads.add(thread);
    return thread;
  }

  /** A factory whose thread of the given index starts its work only once the wait has ended. */
  ThreadFactory delaying(int index, Uninterruptibly.Interruptible wait) {
    return task ->
        newThread(
            threads.size() != index
                ? task
                : () -> {
                  Uninterruptibly.await(wait);
                  task.run();
                });
  }

  Gate gate() {
    Gate gate = new Gate();
    gates.add(gate);
    return gate;
  }

  /** Enqueues a gate, and returns once the device is held in it. */
  Gate hold(SoftwareQueue<Runnable> queue) throws InterruptedException {
    Gate gate = gate();
    queue.enqueue(gate);
    gate.awaitEntered();
    return gate;
  }

  Runnable step(String label) {
    return () -> ran.add(label);
  }

  void awaitParked() {
    until(() -> threads.stream().allMatch(Call::isParkedInLibrary));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    logger.setUseParentHandlers(false);
    logger.addHandler(capture);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    executors.forEach(WorkExecutor::abort);
    gates.forEach(Gate::open);
    until(() -> threads.stream().noneMatch(Thread::isAlive));
    logger.removeHandler(capture);
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void sneak(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
