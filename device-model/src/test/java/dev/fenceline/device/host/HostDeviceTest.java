package dev.fenceline.device.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Signal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The device through the SPI alone. Its tests through an executor are in that module. */
class HostDeviceTest {
  private final HostDevice device = HostDevice.withQueues(2);
  private final List<String> events = new ArrayList<>();
  private final List<HardwareQueue<Runnable>> queues = device.start(null);

  @Test
  void aFailureIsReportedWithItsIndexAndTheBatchCompletesInsideTheOffer() {
    Runnable failing =
        () -> {
          throw new StackOverflowError();
        };

    assertThat(queues.get(0).offer(new ListBatch("a", () -> events.add("ran"), failing))).isTrue();

    assertThat(events).containsExactly("ran", "a failed at 1", "a completed");
  }

  @Test
  void anAbortInterruptsTheRunningCommandAndEveryOneThatStillRuns() {
    Runnable look = () -> events.add("interrupted: " + Thread.interrupted());
    Runnable aborting =
        () -> {
          device.abort();
          look.run();
        };
    queues.get(0).attach();

    queues
        .get(0)
        .offer(new ListBatch("a", Thread.currentThread()::interrupt, look, aborting, look));

    assertThat(events)
        .containsExactly(
            "interrupted: false", "interrupted: true", "interrupted: true", "a completed");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1025})
  void aQueueCountOutOfRangeIsRefused(int count) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HostDevice.withQueues(count))
        .withMessageContaining(count + " hardware queues: use 1 to 1024");
  }

  private final class ListBatch implements Batch<Runnable> {
    private final String name;

    private final Deque<Runnable> commands;

    ListBatch(String name, Runnable... commands) {
      this.name = name;

      this.commands = new ArrayDeque<>(List.of(commands));
    }

    @Override
    public Object origin() {
      return name;
    }

    @Override
    public long sequence() {
      return 1;
    }

    @Override
    public int size() {
      return commands.size();
    }

    @Override
    public Signal awaited() {
      return null;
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
