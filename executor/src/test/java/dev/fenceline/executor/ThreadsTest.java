package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.host.HostDevice;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void defaultThreadsAreNamedAndKeepTheJvmAlive() throws Exception {
    Set<Thread> others = Thread.getAllStackTraces().keySet();
    List<Thread> own;
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2))) {
      own =
          Thread.getAllStackTraces().keySet().stream()
              .filter(t -> !others.contains(t) && t.getName().startsWith("fenceline-"))
              .toList();
      assertThat(executor.isHealthy()).isTrue();
      assertThat(own)
          .noneMatch(Thread::isDaemon)
          .map(thread -> thread.getName().replaceFirst("fenceline-\\d+-", ""))
          .containsExactlyInAnyOrder("worker-0", "device-0", "device-1");
    }
    assertThat(own).noneMatch(Thread::isAlive);
  }

  @Test
  void theUsersIdlePolicyDecidesWhenToPark() {
    AtomicBoolean spin = new AtomicBoolean(true);
    AtomicInteger pauses = new AtomicInteger();
    IdlePolicy policy = idleNanos -> pauses.incrementAndGet() != 0 && spin.get();
    rig.build(rig.builder(HostDevice.withQueues(1)).idlePolicy(policy));
    Rig.until(() -> pauses.get() > 100_000);
    spin.set(false);
    rig.awaitParked();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aFactoryThatRunsOutOfThreadsLeaksNone(int available) {
    ThreadFactory scarce = task -> rig.threads.size() < available ? rig.newThread(task) : null;
    ExecutorBuilder<Runnable> builder =
        rig.builder(HostDevice.withQueues(2)).workers(2).threadFactory(scarce);
    assertThatNullPointerException().isThrownBy(builder::build).withMessageContaining("factory");
    Rig.until(() -> rig.threads.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void queuesSpreadOverTheHardwareQueues() {
    WorkExecutor<Runnable> executor = rig.start(3);
    SoftwareQueue<Runnable> pinned = executor.newQueue("pinned", 1);
    assertThat(Stream.generate(() -> executor.newQueue("q")).limit(5).toList())
        .map(SoftwareQueue::hardwareQueue)
        .containsExactly(0, 2, 0, 1, 2);
    pinned.close();
  }
}
