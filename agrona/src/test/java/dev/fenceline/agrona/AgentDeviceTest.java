package dev.fenceline.agrona;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Trace;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.keyed.KeyedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.CompositeAgent;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentDeviceTest {
  private final AgentDevice device = AgentDevice.withQueues(2);
  private final List<Throwable> errors = new CopyOnWriteArrayList<>();

  @Test
  void aCompositeAgentRunsBothHardwareQueuesOnTheHostsThread() throws Exception {
    List<String> roles = new CopyOnWriteArrayList<>();
    try (AgentRunner runner = start(new CompositeAgent(device.agent(0), device.agent(1)));
        WorkExecutor<Runnable> executor =
            WorkExecutor.builder(device)
                .threadFactory(
                    task -> {
                      roles.add("made");
                      return new Thread(task);
                    })
                .trace(Trace.withCapacity(1000))
                .build()) {
      SoftwareQueue<Runnable> first = executor.newQueue("first", 0);
      SoftwareQueue<Runnable> second = executor.newQueue("second", 1);
      int[] count = {0};
      for (int i = 0; i < 10_000; i++) {
        first.enqueue(() -> count[0]++);
      }
      second.waitFor(first.record());

      assertThat(SoftwareQueue.supplyAsync(second, () -> count[0]).join()).isEqualTo(10_000);
      assertThat(SoftwareQueue.supplyAsync(first, Thread::currentThread).join())
          .isSameAs(runner.thread());
      second.recordTimed().synchronize();
    }

    assertThat(roles).as("the one worker").hasSize(1);
    assertThat(errors).isEmpty();
  }

  @Test
  void keysAndQueuesThatMoveRunOnWhicheverAgentIsGivenTurns() throws Exception {
    try (AgentRunner runner = start(device.agent(0));
        WorkExecutor<Runnable> executor = WorkExecutor.create(device)) {
      KeyedExecutor<Integer> keyed = KeyedExecutor.create(executor);
      SoftwareQueue<Runnable> moving = executor.queue("moving").anyHardwareQueue().open();
      int[] counts = new int[10];
      for (int i = 0; i < 10_000; i++) {
        int key = i % counts.length;
        keyed.execute(key, () -> counts[key]++);
      }
      moving.waitFor(keyed.recordAll());

      assertThat(SoftwareQueue.supplyAsync(moving, Thread::currentThread).join())
          .isSameAs(runner.thread());
      assertThat(counts).containsOnly(1000);
    }
    assertThat(errors).isEmpty();
  }

  @Test
  void aDutyCycleIsOneTurnAndCountsNoWorkWhenIdle() throws Exception {
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(device)) {
      List<String> ran = new ArrayList<>();
      runDry(device.agent(0));
      executor.newQueue("a", 0).enqueue(() -> ran.add("a"));
      executor.newQueue("b", 0).enqueue(() -> ran.add("b"));

      assertThat(device.agent(0).doWork()).isOne();
      assertThat(ran).containsExactly("a");
      runDry(device.agent(0));
      assertThat(ran).containsExactly("a", "b");
    }
    assertThat(device.agent(0).doWork()).isZero();
  }

  @Test
  void theAgentsOwnThreadIsRefusedAWaitThatCouldNeverEnd() throws Exception {
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(device)) {
      SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
      queue.enqueue(() -> {});
      device.agent(0).doWork();
      queue.enqueue(() -> {});

      assertThatIllegalStateException()
          .isThrownBy(queue::synchronize)
          .withMessageContaining("that very thread");
      assertThatIllegalStateException().isThrownBy(queue.submit(() -> {})::join);
      assertThatIllegalStateException().isThrownBy(Event.allOf(queue.record())::synchronize);
      assertThatIllegalStateException().isThrownBy(executor::close);
      assertThat(executor.isHealthy()).isTrue();

      runDry(device.agent(0));
      queue.synchronize();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitInAnotherAgentsOnStartEndsAndTheAgentThenTakesItsWorkBack(boolean isListedFirst)
      throws Exception {
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(device).closeGracePeriod(Duration.ZERO).build()) {
      SoftwareQueue<Runnable> queue = executor.queue("q").hardwareQueue(0).shared().open();
      CompletableFuture<Thread> warmedUpOn = new CompletableFuture<>();
      Agent user =
          new Agent() {
            @Override
            public void onStart() {
              warmedUpOn.complete(SoftwareQueue.supplyAsync(queue, Thread::currentThread).join());
            }

            @Override
            public int doWork() {
              return 0;
            }

            @Override
            public String roleName() {
              return "user";
            }
          };
      Agent own = device.agent(0);

      try (AgentRunner runner =
          start(isListedFirst ? new CompositeAgent(own, user) : new CompositeAgent(user, own))) {
        warmedUpOn.join().join();

        assertThat(SoftwareQueue.supplyAsync(queue, Thread::currentThread).join())
            .isSameAs(runner.thread());
      }
    }
    assertThat(errors).isEmpty();
  }

  @Test
  void movingWorkGetsAStandInIfTheOnlyAgentThatRunsIsReserved() {
    AgentDevice two = AgentDevice.withQueues(2);
    try (AgentRunner runner = start(two.agent(0));
        WorkExecutor<Runnable> executor =
            WorkExecutor.builder(two).closeGracePeriod(Duration.ZERO).build();
        SoftwareQueue<Runnable> exclusive =
            executor.queue("exclusive").hardwareQueue(0).exclusive().open();
        KeyedExecutor<String> keys = KeyedExecutor.create(executor)) {
      assertThat(SoftwareQueue.supplyAsync(exclusive, Thread::currentThread).join())
          .isSameAs(runner.thread());

      assertThat(keys.submit("key", Thread::currentThread).join().getName()).contains("stand-in-1");
    }
  }

  @Test
  void aStandInKeepsOneQueuesInterruptFromTheNext() {
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(device).closeGracePeriod(Duration.ZERO).build()) {
      executor.newQueue("first", 0).enqueue(() -> Thread.currentThread().interrupt());

      assertThat(
              SoftwareQueue.supplyAsync(executor.newQueue("next", 0), Thread::interrupted).join())
          .isFalse();
    }
  }

  @Test
  void theThreadThatStartsAnInvokerMayWaitIfAnotherInvokesIt() throws Exception {
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(device)) {
      AgentInvoker invoker = new AgentInvoker(errors::add, null, device.agent(0));
      invoker.start();
      SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
      CompletableFuture<Thread> ranOn = SoftwareQueue.supplyAsync(queue, Thread::currentThread);
      assertThat(queue.synchronize(Duration.ofMillis(1))).isFalse();

      Thread invoking = new Thread(invoker::invoke);
      invoking.start();

      assertThat(ranOn.join()).isSameAs(invoking);
    }
  }

  @Test
  void aFailureStaysInItsQueueAndABlockingCallInACommandIsRefused() throws Exception {
    try (AgentRunner runner = start(device.agent(0));
        WorkExecutor<Runnable> executor = WorkExecutor.create(device)) {
      CompletableFuture<Void> refused = executor.newQueue("q", 0).submit(executor::close);

      assertThatThrownBy(refused::join).hasCauseInstanceOf(IllegalStateException.class);
      executor.newQueue("next", 0).submit(() -> {}).join();
      assertThat(runner.isClosed()).isFalse();
    }
    assertThat(errors).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWorkOfAnAgentThatHasClosedIsNotLost(boolean beforeTheStart) throws Exception {
    AtomicInteger ran = new AtomicInteger();
    if (beforeTheStart) {
      device.agent(0).onClose();
    }
    try (WorkExecutor<Runnable> executor = WorkExecutor.create(device)) {
      SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
      queue.enqueue(ran::incrementAndGet);
      device.agent(0).doWork();
      queue.enqueue(ran::incrementAndGet);
      device.agent(0).onClose();
      queue.enqueue(ran::incrementAndGet);
    }

    assertThat(ran).hasValue(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"queue", "keys", "executor", "drain"})
  @SuppressWarnings("try")
  void norIsThatOfAnAgentThatNeverStarts(String closed) {
    AtomicInteger ran = new AtomicInteger();
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(device).closeGracePeriod(Duration.ofMillis(1)).build()) {
      SoftwareQueue<Runnable> queue = executor.newQueue("q", 1);
      KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
      if (closed.equals("keys")) {
        keyed.execute("key", ran::incrementAndGet);
      } else {
        queue.enqueue(ran::incrementAndGet);
      }

      switch (closed) {
        case "queue" -> queue.close();
        case "keys" -> keyed.close();
        case "executor" -> executor.close();
        default -> assertThat(executor.drain(Duration.ofDays(1))).isTrue();
      }

      assertThat(ran).hasValue(1);
    }
  }

  @Test
  void anAgentThatHasStartedKeepsItsWorkHoweverLongACloseWaits() throws Exception {
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(device).closeGracePeriod(Duration.ZERO).build()) {
      runDry(device.agent(0));
      SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
      CompletableFuture<Thread> ranOn = SoftwareQueue.supplyAsync(queue, Thread::currentThread);
      Thread closer = new Thread(queue::close);
      closer.start();
      await().until(() -> closer.getState() == Thread.State.WAITING);

      runDry(device.agent(0));

      closer.join();
      assertThat(ranOn.join()).isSameAs(Thread.currentThread());
    }
  }

  @Test
  void anAbortLeavesTheHostsThreadAloneAndSettlesAfterTheRunningCommand() throws Exception {
    try (AgentRunner runner = start(device.agent(0))) {
      WorkExecutor<Runnable> executor = WorkExecutor.create(device);
      SoftwareQueue<Runnable> queue = executor.newQueue("q", 0);
      CountDownLatch begun = new CountDownLatch(1);
      CompletableFuture<Boolean> released = new CompletableFuture<>();
      queue.enqueue(
          () -> {
            begun.countDown();
            released.join();
          });
      Event settled = queue.record().settled();
      begun.await();

      executor.abort();
      assertThat(settled.isComplete()).isFalse();
      released.complete(true);
      settled.synchronize();
      executor.close();

      assertThat(runner.thread().isInterrupted()).isFalse();
      assertThat(runner.isClosed()).isFalse();
    }
  }

  @Test
  void badInputIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> AgentDevice.withQueues(0));
    assertThatIllegalArgumentException().isThrownBy(() -> device.agent(2));
    WorkExecutor.create(device).close();
    assertThatIllegalStateException().isThrownBy(() -> WorkExecutor.create(device));
  }

  @Test
  void anIdleStrategyIdlesADevicesThreadAndIsResetByWork() throws Exception {
    AtomicInteger idled = new AtomicInteger();
    AtomicInteger resets = new AtomicInteger();
    IdleStrategy counting =
        new IdleStrategy() {
          @Override
          public void idle(int workCount) {
            throw new AssertionError();
          }

          @Override
          public void idle() {
            idled.incrementAndGet();
          }

          @Override
          public void reset() {
            resets.incrementAndGet();
          }
        };
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(HostDevice.withQueues(1))
            .idlePolicy(IdlePolicies.from(() -> counting))
            .build()) {
      await().until(() -> idled.get() > 100_000);
      int atTheStart = resets.get(); // The worker's first step wakes the device's thread.
      assertThat(atTheStart).isLessThanOrEqualTo(1);

      executor.newQueue("q").submit(() -> {}).join();

      await().until(() -> resets.get() > atTheStart);
    }
  }

  private AgentRunner start(Agent agent) {
    AgentRunner runner = new AgentRunner(YieldingIdleStrategy.INSTANCE, errors::add, null, agent);
    AgentRunner.startOnThread(runner);
    return runner;
  }

  private static void runDry(Agent agent) throws Exception {
    while (agent.doWork() > 0) {}
  }
}
