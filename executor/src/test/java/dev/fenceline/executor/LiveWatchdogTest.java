package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fenceline.device.host.HostDevice;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The watchdog on its own thread, over commands that really are stuck. */
@Tag(Rig.HOST_ONLY)
class LiveWatchdogTest {
  private static final Duration DEADLINE = Duration.ofMillis(20);

  /** It is made after the device's thread and the worker. */
  private static final int WATCHDOG_THREAD = 2;

  @RegisterExtension final Rig rig = new Rig();
  private final BlockingQueue<StallException> stalls = new LinkedBlockingQueue<>();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReportHasTheStackOfAHostCommandOrCallbackAndItsLine(boolean callback) throws Exception {
    Gate gate = rig.gate();
    SoftwareQueue<Runnable> queue =
        startAfter(gate, watchedBy(Watchdog.reportAfter(DEADLINE).onStall(stalls::add)))
            .newQueue("q");
    if (callback) {
      queue.callback(gate);
    } else {
      queue.enqueue(gate);
    }

    StallException stall = stalls.take();

    assertThat(stall.kind())
        .isEqualTo(callback ? StallException.Kind.LONG_CALLBACK : StallException.Kind.LONG_COMMAND);
    assertThat(stall)
        .hasMessageContainingAll("Gate@", "is running on thread", "LiveWatchdogTest.java");
    assertThat(stall.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(Gate.class.getName()));
    assertThat(stall.age()).isGreaterThanOrEqualTo(DEADLINE);
    gate.open();
    queue.synchronize();
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aCommandWhoseNameWantsItsOwnLockDoesNotStopTheWatchdog() {
    Gate gate = rig.gate();
    Runnable command =
        new Runnable() {
          @Override
          public synchronized void run() {
            gate.run();
          }

          @Override
          public synchronized String toString() {
            return "unreachable";
          }
        };

    startAfter(gate, watchedBy(Watchdog.reportAfter(DEADLINE))).newQueue("q").enqueue(command);

    Rig.until(() -> !rig.log.isEmpty());
    assertThat(rig.log.get(0).getThrown()).hasMessageContaining(command.getClass().getName() + "'");
  }

  @Test
  void aFailedStallRunsTheRescueAndNoCloseWaitsForIt() throws Exception {
    CountDownLatch rescued = new CountDownLatch(1);
    Gate gate = rig.gate();
    WorkExecutor<Runnable> executor =
        startAfter(
            gate,
            watchedBy(Watchdog.failAfter(DEADLINE))
                .rescue(1, (same, failure) -> rescued.countDown()));
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.enqueue(gate);
    Event end = queue.record();

    assertThat(Rig.failureOf(queue::close)).hasCauseInstanceOf(StallException.class);
    rescued.await();
    executor.close();

    assertThat(end.settled().isComplete()).isFalse();
    gate.open();
    end.settled().synchronize();
  }

  @Test
  void aListenerThatThrowsDoesNotEndTheWatch() throws Exception {
    WorkExecutor<Runnable> executor =
        rig.build(
            watchedBy(
                Watchdog.reportAfter(DEADLINE)
                    .onStall(
                        stall -> {
                          stalls.add(stall);
                          throw new IllegalStateException("listener");
                        })));

    for (String name : List.of("first", "second")) {
      executor.newQueue(name).waitFor(Timeline.create("t").at(1));
      assertThat(stalls.take().queueName()).isEqualTo(name);
    }
  }

  @Test
  void aDeadlineTooShortToKeepIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Watchdog.failAfter(Duration.ofSeconds(-1)))
        .withMessageContainingAll("PT-1S", "millisecond");
  }

  /** Starts an executor whose watchdog's thread is held until the command has begun. */
  private WorkExecutor<Runnable> startAfter(Gate command, ExecutorBuilder<Runnable> options) {
    return rig.build(options.threadFactory(rig.delaying(WATCHDOG_THREAD, command::awaitEntered)));
  }

  private ExecutorBuilder<Runnable> watchedBy(Watchdog watchdog) {
    return rig.builder(HostDevice.withQueues(1)).recordEnqueueSites().watchdog(watchdog);
  }
}
