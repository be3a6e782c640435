package dev.fenceline.jmh.scenarios;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.Priority;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.jmh.peers.Backend;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;

/**
 * A high queue waits for 25 ms of a normal queue's work, alone or beside twenty full bulk queues.
 */
@BenchmarkMode(Mode.AverageTime)
public class HighBehindNormalWork extends Scenario {
  private static final int AWAITED = 250;
  private static final int BULK_QUEUES = 20;
  private static final int BULK_CAPACITY = 64;

  @Param({"true"})
  public boolean besideBulk;

  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));
  private final SoftwareQueue<Runnable> normal = executor.newQueue("normal");
  private final SoftwareQueue<Runnable> high =
      executor.queue("high").priority(Priority.HIGH).open();
  private final Load load = new Load();

  @Benchmark
  public void awaitNormalWork() throws InterruptedException {
    for (int i = 0; i < AWAITED; i++) {
      normal.enqueue(Work.HUNDRED_MICROSECONDS.command(sent++));
    }
    high.waitFor(normal.record());
    high.synchronize();
  }

  @Override
  void start() {
    if (besideBulk) {
      load.add(
          new InTurn(
              Stream.generate(executor.queue("bulk").capacity(BULK_CAPACITY)::open)
                  .limit(BULK_QUEUES)
                  .toList()),
          Work.HUNDRED_MICROSECONDS,
          0);
    }
  }

  @Override
  void handOver() {
    normal.handOver();
    high.handOver();
  }

  @Override
  void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    executor.close();
  }

  private static final class InTurn implements Backend.Port {
    private final List<SoftwareQueue<Runnable>> queues;
    private int next;

    InTurn(List<SoftwareQueue<Runnable>> queues) {
      this.queues = queues;
    }

    @Override
    public void enqueue(Runnable command) {
      queues.get(next).enqueue(command);
      next = (next + 1) % queues.size();
    }

    @Override
    public void synchronize() {
      queues.forEach(SoftwareQueue::close);
    }
  }
}
