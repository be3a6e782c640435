package dev.fenceline.device.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.Signal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The device through the SPI alone. Its tests through an executor are in that module. */
class HostDeviceTest {
  private final HostDevice device = HostDevice.withQueues(2);
  private final List<Thread> threads = new ArrayList<>();
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final Semaphore release = new Semaphore(0);
  private final List<HardwareQueue<Runnable>> queues = device.start(new PlainHost());

  @AfterEach
  void close() {
    release.release();
    device.close();
    assertThat(threads).noneMatch(Thread::isAlive);
  }

  @Test
  void aFailureIsReportedWithItsIndexAndTheThreadCarriesOn() {
    Runnable failing =
        () -> {
          throw new StackOverflowError();
        };
    submit(0, new ListBatch("a", 1, null, () -> events.add("ran"), failing));
    submit(0, new ListBatch("b", 2, null));
    awaitEvents("ran", "a failed at 1", "a completed", "b completed");
  }

  @Test
  void aDeviceWaitHoldsItsQueueUntilTheSignalledBatchCompletes() {
    submit(0, new ListBatch("early", 1, null));
    submit(0, new ListBatch("source", 2, null, release::acquireUninterruptibly));
    submit(1, new ListBatch("met", 1, new Signal(0, 1)));
    submit(1, new ListBatch("wait", 2, new Signal(0, 2)));
    submit(1, new ListBatch("dependant", 3, null));
    awaitEvents("early completed", "met completed");
    await().until(() -> threads.get(1).getState() == Thread.State.WAITING);

    release.release();
    awaitEvents(
        "early completed",
        "met completed",
        "source completed",
        "wait completed",
        "dependant completed");
  }

  @Test
  void everyCommandThatStillRunsAfterAnAbortIsInterrupted() {
    Runnable held =
        () -> {
          events.add("begun");
          release.acquireUninterruptibly();
          Thread.interrupted();
        };
    submit(
        0,
        new ListBatch(
            "a", 1, null, held, () -> events.add("interrupted: " + Thread.interrupted())));
    awaitEvents("begun");
    device.abort();
    release.release();
    awaitEvents("begun", "interrupted: true", "a completed");
  }

  @Test
  void aFullRingRefusesABatch() {
    submit(0, new ListBatch("held", 1, null, release::acquireUninterruptibly));
    for (int sequence = 2; sequence <= BatchRing.SIZE; sequence++) {
      submit(0, new ListBatch("queued", sequence, null));
    }
    assertThat(queues.get(0).offer(new ListBatch("refused", BatchRing.SIZE + 1, null))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1025})
  void aQueueCountOutOfRangeIsRefused(int count) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HostDevice.withQueues(count))
        .withMessageContaining(count + " hardware queues: use 1 to 1024");
  }

  private void submit(int queue, Batch<Runnable> batch) {
    assertThat(queues.get(queue).offer(batch)).isTrue();
    queues.get(queue).flush();
  }

  private void awaitEvents(String... expected) {
    await().until(() -> events.size() >= expected.length);
    assertThat(events).containsExactly(expected);
  }

  private final class PlainHost implements Host {
    @Override
    public Thread newThread(String role, Runnable task) {
      threads.add(new Thread(task, role));
      return threads.get(threads.size() - 1);
    }

    @Override
    public boolean step(int hardwareQueue, BooleanSupplier move) {
      throw new AssertionError("a host device is not timed");
    }

    @Override
    public IdlePolicy idlePolicy() {
      return IdlePolicy.park();
    }

    @Override
    public void wake(int hardwareQueue) {}

    @Override
    public long assist(int hardwareQueue) {
      return HardwareQueue.NEVER;
    }

    @Override
    public void lost(Throwable cause) {
      events.add("lost");
    }
  }

  private final class ListBatch implements Batch<Runnable> {
    private final String name;
    private final long sequence;
    private final Signal awaited;
    private final Deque<Runnable> commands;

    ListBatch(String name, long sequence, Signal awaited, Runnable... commands) {
      this.name = name;
      this.sequence = sequence;
      this.awaited = awaited;
      this.commands = new ArrayDeque<>(List.of(commands));
    }

    @Override
    public Object origin() {
      return name;
    }

    @Override
    public long sequence() {
      return sequence;
    }

    @Override
    public int size() {
      return commands.size();
    }

    @Override
    public Signal awaited() {
      return awaited;
    }

    @Override
    public Runnable next() {
      return commands.poll();
    }

    @Override
    public void runAll(Consumer<? super Runnable> runner) {
      for (int index = 0; !commands.isEmpty(); index++) {
        try {
          runner.accept(next());
        } catch (Throwable thrown) {
          failed(index, thrown);
        }
      }
    }

    @Override
    public void failed(int index, Throwable cause) {
      events.add(name + " failed at " + index);
    }

    @Override
    public boolean isTimestamp() {
      return false;
    }

    @Override
    public void stamped(long nanos) {
      events.add(name + " stamped");
    }

    @Override
    public boolean isTraced() {
      return false;
    }

    @Override
    public void ran(int index, long startNanos, long endNanos) {
      events.add(name + " ran " + index);
    }

    @Override
    public void consumed() {
      events.add(name + " consumed");
    }

    @Override
    public void completed() {
      events.add(name + " completed");
    }
  }
}
