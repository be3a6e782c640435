package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.host.HostDevice;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void oneEnqueueAfterTheThreadsHaveParkedRuns() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(2).newQueue("q");
    for (int round = 0; round < 20; round++) {
      rig.awaitParked();
      assertThat(rig.hold(queue)).satisfies(Gate::open);
    }
  }

  @Test
  @Tag(Rig.LENGTHY)
  void noWakeUpIsLostAsThreadsGoToSleep() throws Exception {
    SoftwareQueue<Runnable> queue =
        rig.build(rig.builder(HostDevice.withQueues(1)).idlePolicy(IdlePolicy.park()))
            .newQueue("q");
    Semaphore ran = new Semaphore(0);
    for (int round = 0; round < 20_000; round++) {
      queue.enqueue(ran::release);
      assertThat(ran.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aCommandThatLeavesTheInterruptFlagSetDisturbsNothing() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    Runnable careless = () -> Thread.currentThread().interrupt();
    queue.enqueue(careless);
    queue.enqueue(() -> assertThat(Thread.currentThread().isInterrupted()).isFalse());
    queue.enqueue(careless);
    queue.synchronize();
    rig.awaitParked();

    rig.threads.forEach(Thread::interrupt);
    Rig.until(() -> rig.threads.stream().noneMatch(Thread::isInterrupted));
    rig.awaitParked();
    queue.enqueue(rig.step("alive"));
    queue.synchronize();
    assertThat(rig.ran).containsExactly("alive");
  }

  @ParameterizedTest
  @ValueSource(strings = {"owned", "shared", "batches"})
  void enqueueAllocatesNothingEvenWhenItWakesTheDevice(String kind) throws Exception {
    ThreadMXBean meter = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    QueueBuilder<Runnable> builder = rig.start(1).queue("q");
    SoftwareQueue<Runnable> queue = (kind.equals("shared") ? builder.shared() : builder).open();
    List<Runnable> batch = List.of(Rig.NO_OP, Rig.NO_OP);
    Runnable add =
        kind.equals("batches") ? () -> queue.enqueueAll(batch) : () -> queue.enqueue(Rig.NO_OP);
    queue.control().state.slots.growFully();
    long least = Long.MAX_VALUE; // The JVM itself allocates now and then, as it links and compiles.
    for (int round = 0; round < 10; round++) {
      rig.awaitParked();
      long before = meter.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 2000; i++) {
        add.run();
      }
      least = Math.min(least, meter.getCurrentThreadAllocatedBytes() - before);
      queue.synchronize();
    }
    assertThat(least).isZero();
  }
}
