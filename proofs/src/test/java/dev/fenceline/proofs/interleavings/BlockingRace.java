package dev.fenceline.proofs.interleavings;

import dev.fenceline.device.Device;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.rig.PermitParker;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.executor.lifecycle.Settings;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/**
 * A race whose threads may block, and which may have real workers and device threads. It is
 * verified once they are all asleep, before a close could make up for a lost wake-up. An actor that
 * is never woken is reported as a hang.
 */
abstract class BlockingRace extends Race {
  final PermitParker parker = new PermitParker();

  private final List<HeldThread> services = new ArrayList<>();
  private final AtomicInteger acting = new AtomicInteger();
  private final List<Engine<?>> engines = new ArrayList<>();

  WorkExecutor<Runnable> startOnHost(int hardwareQueues) {
    return start(HostDevice.withQueues(hardwareQueues));
  }

  /** For a race whose actors play the device's threads, and may wait for a lock. */
  SteppedExecutor<Runnable> steppedHost(int hardwareQueues) {
    return new SteppedExecutor<>(
        UnaryOperator.identity(), SteppedDevice.ofHost(hardwareQueues), parker, 0);
  }

  <C> WorkExecutor<C> start(Device<C> device) {
    WorkExecutor<C> executor =
        ExecutorInternals.assemble(
            WorkExecutor.builder(device),
            new Settings(0, this::hold, IdlePolicy.park(), () -> 0, parker, 0));
    Engine<C> engine = ExecutorInternals.engineOf(executor);
    engine.startWorkers();
    engines.add(engine);
    return executor;
  }

  @Override
  public void begin() {
    acting.set(actors().size());
    parker.expect(acting.get() + services.size());
    services.forEach(HeldThread::release);
  }

  @Override
  public void act(Act actor) throws Exception {
    try {
      actor.run();
    } finally {
      parker.leave();
      if (acting.decrementAndGet() == 0) {
        verifyAtRest();
      }
    }
  }

  @Override
  public void end() {}

  private void verifyAtRest() throws InterruptedException {
    parker.awaitRest();
    try {
      verify();
    } finally {
      engines.forEach(Engine::stopThreads); // The last one closes the device.
    }
  }

  private Thread hold(Runnable task) {
    HeldThread thread =
        new HeldThread(
            () -> {
              task.run();
              parker.leave();
            });
    services.add(thread);
    return thread;
  }

  /** Starts only once the model checker is watching. */
  private static final class HeldThread extends Thread {
    HeldThread(Runnable task) {
      super(task);
      setDaemon(true);
    }

    @Override
    public synchronized void start() {}

    void release() {
      super.start();
    }
  }
}
