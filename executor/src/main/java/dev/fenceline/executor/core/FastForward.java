package dev.fenceline.executor.core;

import dev.fenceline.device.Trait;
import dev.fenceline.queues.Parker;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Runs a stepped device's time on, for a closing thread, a cycle at a time. */
public final class FastForward<C> implements Placement.SteppedTime {
  private final Supplier<List<Dispatcher<C>>> dispatchers;
  private final Parker parker;
  private final BooleanSupplier stands;
  private final Set<DueCallback> dueCallbacks;

  public FastForward(Supplier<List<Dispatcher<C>>> dispatchers, Parker parker) {
    this(dispatchers, parker, () -> false, new ConcurrentSkipListSet<>());
  }

  private FastForward(
      Supplier<List<Dispatcher<C>>> dispatchers,
      Parker parker,
      BooleanSupplier stands,
      Set<DueCallback> dueCallbacks) {
    this.dueCallbacks = dueCallbacks;
    this.dispatchers = dispatchers;
    this.parker = parker;
    this.stands = stands;
  }

  /** Whether the device is stepped, so that a close must do more than wait. */
  public boolean isNeeded() {
    return dispatchers.get().get(0).context.traits().contains(Trait.STEPPED);
  }

  public FastForward<C> standingWhile(BooleanSupplier condition) {
    return new FastForward<>(dispatchers, parker, condition, dueCallbacks);
  }

  @Override
  public Set<DueCallback> dueCallbacks() {
    return dueCallbacks;
  }

  /** The condition is tested under the token, before each cycle. Returns whether time moved. */
  @Override
  public boolean runWhile(BooleanSupplier wanted) {
    AtomicBoolean moved = new AtomicBoolean();
    for (Dispatcher<C> dispatcher : dispatchers.get()) {
      DriverFeeder<C> feeder = (DriverFeeder<C>) dispatcher;
      feeder.step(
          () -> wanted.getAsBoolean() && !stands.getAsBoolean(),
          () -> {
            boolean moves = feeder.device.skipAhead();
            moved.compareAndSet(false, moves);
            return moves;
          },
          parker);
    }
    return moved.get();
  }
}
