package dev.fenceline.stress;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import java.util.ArrayDeque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One in-order hardware queue that fetches its own work, on whichever thread calls {@link #serve}.
 */
final class SteppedDevice implements Device<Runnable>, HardwareQueue<Runnable> {
  /** Only the serving thread dispatches, so this needs no ordering and lends the test none. */
  private final ArrayDeque<Batch<Runnable>> batches = new ArrayDeque<>(4);

  private @Nullable Host host;

  /** Set by any thread, and cleared by the serving one, as a doorbell is. */
  private volatile boolean summoned;

  /** Works until a real device thread would go to sleep. */
  void serve() {
    do {
      summoned = false;
    } while (step() || summoned);
  }

  /** One dispatch, and the batches that it gave. Returns whether another step is due. */
  boolean step() {
    boolean again = requireNonNull(host).assist(0) != NEVER;
    for (Batch<Runnable> batch = batches.poll(); batch != null; batch = batches.poll()) {
      for (Runnable command = batch.next(); command != null; command = batch.next()) {
        command.run();
      }
      batch.completed();
      again = true;
    }
    return again;
  }

  /** Whether a sleeping device thread would have been woken. */
  boolean isSummoned() {
    return summoned;
  }

  @Override
  public int queueCount() {
    return 1;
  }

  @Override
  public Set<Trait> traits() {
    return EnumSet.of(Trait.IN_ORDER, Trait.CAN_SKIP, Trait.CALLER_DISPATCH, Trait.SELF_DISPATCH);
  }

  @Override
  public List<HardwareQueue<Runnable>> start(Host startingHost) {
    host = startingHost;
    return List.of(this);
  }

  @Override
  public boolean offer(Batch<Runnable> batch) {
    return batches.add(batch);
  }

  @Override
  public void summon() {
    summoned = true;
  }

  @Override
  public void flush() {}

  @Override
  public void abort() {}

  @Override
  public void close() {}
}
