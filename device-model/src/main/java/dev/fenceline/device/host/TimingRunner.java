package dev.fenceline.device.host;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Batch;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a traced batch. One reading ends a command and begins the next. For its queue's thread. */
final class TimingRunner implements Consumer<Runnable> {
  private final Consumer<Runnable> runner;
  private final LongSupplier clock;

  private @Nullable Batch<Runnable> batch;
  private int index;
  private long start;
  private boolean threw;

  TimingRunner(Consumer<Runnable> runner, LongSupplier clock) {
    this.runner = runner;
    this.clock = clock;
  }

  void runAll(Batch<Runnable> traced) {
    batch = traced;
    index = 0;
    start = clock.getAsLong();
    traced.runAll(this);
    batch = null;
  }

  @Override
  public void accept(Runnable command) {
    if (threw) {
      start = clock.getAsLong(); // An error handler may have run since.
    }
    threw = true;
    try {
      runner.accept(command);
      threw = false;
    } finally {
      long end = clock.getAsLong();
      requireNonNull(batch).ran(index++, start, end);
      start = end;
    }
  }
}
