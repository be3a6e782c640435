package dev.fenceline.agrona;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.host.HostDevice;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/**
 * A host device whose hardware queues are agents, to run in an {@code AgentRunner} or a {@code
 * CompositeAgent} of your own. Each duty cycle gives one software queue a turn, which ends after
 * about 100 µs, or with the command that overruns that. An agent may start before its executor.
 *
 * <p>The thread is yours, so nothing here sets or clears its interrupt flag, not even an abort. If
 * an agent is closed before its executor, a thread of the executor's takes over its work. One also
 * stands in if work has waited for the agent's first duty cycle for the executor's grace period,
 * and a second at least. From that cycle on, the agent's thread is refused a wait for its own
 * commands, which could never end.
 *
 * <p>Any thread may call {@link #agent}. The methods of {@link Device} are its executor's to call.
 */
public final class AgentDevice implements Device<Runnable> {
  /** Never started. It checks the count, and has the clock. */
  private final HostDevice plain;

  private final List<QueueAgent> agents;

  /** Set by the thread that starts the device, which then looks for agents that have closed. */
  private final AtomicReference<@Nullable Host> host = new AtomicReference<>();

  private AgentDevice(int count) {
    plain = HostDevice.withQueues(count);
    agents = IntStream.range(0, count).mapToObj(QueueAgent::new).toList();
  }

  /**
   * Makes a device for one executor. Start its agents before you add work.
   *
   * @param count the number of hardware queues, from 1 to 1,024
   * @return a device for one executor
   * @throws IllegalArgumentException if the count is out of range
   */
  public static AgentDevice withQueues(int count) {
    return new AgentDevice(count);
  }

  /**
   * {@return the agent that runs a hardware queue's commands, the same at each call}
   *
   * @param hardwareQueue the hardware queue's index, from 0
   * @throws IllegalArgumentException if there is no such hardware queue
   */
  public Agent agent(int hardwareQueue) {
    if (hardwareQueue < 0 || hardwareQueue >= agents.size()) {
      throw new IllegalArgumentException(
          "this device has no hardware queue %d: use 0 to %d"
              .formatted(hardwareQueue, agents.size() - 1));
    }
    return agents.get(hardwareQueue);
  }

  @Override
  public int queueCount() {
    return agents.size();
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(
        Trait.IN_ORDER,
        Trait.CAN_SKIP,
        Trait.RUNS_INLINE,
        Trait.TAKES_RUNNABLES,
        Trait.BRINGS_THREADS);
  }

  @Override
  public Optional<ClockDomain> clock() {
    return plain.clock();
  }

  @Override
  public long readClock() {
    return plain.readClock();
  }

  @Override
  public List<HardwareQueue<Runnable>> start(Host executor) {
    if (!host.compareAndSet(null, executor)) {
      throw new IllegalStateException(
          "this device already belongs to an executor: make another with AgentDevice.withQueues");
    }
    agents.forEach(QueueAgent::handBackIfClosed);
    return List.copyOf(agents);
  }

  @Override
  public void abort() {}

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "AgentDevice[" + agents.size() + " hardware queues]";
  }

  private final class QueueAgent implements Agent, HardwareQueue<Runnable> {
    private final int index;

    /** The agent's thread sets it, and then loads the host. */
    private volatile boolean isClosed;

    QueueAgent(int index) {
      this.index = index;
    }

    @Override
    public int doWork() {
      Host executor = host.get();
      return executor != null && executor.runTurn(index) ? 1 : 0;
    }

    @Override
    public void onClose() {
      isClosed = true;
      handBackIfClosed();
    }

    @Override
    public String roleName() {
      return "fenceline-device-" + index;
    }

    @Override
    public boolean offer(Batch<Runnable> batch) {
      if (batch.isTimestamp()) {
        batch.stamped(readClock());
      } else {
        batch.runAll(batch.isTraced() ? timing(batch) : Runnable::run);
      }
      batch.completed();
      return true;
    }

    @Override
    public void flush() {}

    void handBackIfClosed() {
      Host executor = host.get();
      if (executor != null && isClosed) {
        executor.handBack(index);
      }
    }

    private Consumer<Runnable> timing(Batch<Runnable> batch) {
      int[] taken = {0};
      return command -> {
        long start = readClock();
        try {
          command.run();
        } finally {
          batch.ran(taken[0]++, start, readClock());
        }
      };
    }
  }
}
