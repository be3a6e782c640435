package dev.fenceline.device.kit;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Records the first violation of the contract that any thread has seen. The test's thread waits
 * here, so that a violation ends its wait.
 */
final class Violations {
  /** How long the kit watches for something that must not happen. Slowness can only hide it. */
  private static final Duration WATCH = Duration.ofMillis(50);

  private static final long LOOK_NANOS = 200_000;

  private final Fixture<?> fixture;
  private final AtomicReference<@Nullable AssertionError> breach = new AtomicReference<>();

  Violations(Fixture<?> fixture) {
    this.fixture = fixture;
  }

  /** Any thread may call this. It does not throw, since the device might catch that. */
  void require(boolean kept, String format, Object... arguments) {
    if (!kept) {
      breach("the device " + String.format(Locale.ROOT, format, arguments), null);
    }
  }

  void breach(String message, @Nullable Throwable cause) {
    breach.compareAndSet(null, new AssertionError(message, cause));
  }

  void throwIfBreached() {
    AssertionError first = breach.get();
    if (first != null) {
      throw first;
    }
  }

  /** Fails at a breach, or if the condition stays false. */
  void await(String what, BooleanSupplier condition) {
    require(
        holdsWithin(fixture.patience(), () -> breach.get() != null || condition.getAsBoolean()),
        "did not %s within %s",
        what,
        fixture.patience());
    throwIfBreached();
  }

  /** Waits briefly, so that a faulty device has time to show its fault. */
  void watch() {
    holdsWithin(WATCH, () -> breach.get() != null);
    throwIfBreached();
  }

  boolean holdsWithin(Duration time, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > time.toNanos() || Thread.currentThread().isInterrupted()) {
        return false;
      }
      fixture.advance();
      LockSupport.parkNanos(LOOK_NANOS);
    }
    return true;
  }
}
