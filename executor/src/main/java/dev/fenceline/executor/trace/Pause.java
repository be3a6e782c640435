package dev.fenceline.executor.trace;

import org.jspecify.annotations.Nullable;

/** One wait of the current thread, told to all that observes it. */
public final class Pause implements AutoCloseable {
  /** Null for a wait on no queue. */
  private final @Nullable Meter meter;

  private final @Nullable Stopwatch stopwatch;
  private final long start;
  private boolean lasting;
  private @Nullable Runnable endFlightEvent;

  private Pause(@Nullable Meter meter, @Nullable Stopwatch stopwatch) {
    this.meter = meter;
    this.stopwatch = stopwatch;
    this.start = System.nanoTime();
  }

  /** Call {@link #beforeParking} if it comes to that. */
  public static Pause forEvent(Awaitable awaited) {
    Meter meter = awaited.meter();
    if (meter != null && meter.track != null) {
      meter.track.blocked(awaited.mark());
    }
    return new Pause(meter, meter == null ? null : meter.waiting);
  }

  public static Pause forRoom(Meter meter) {
    if (meter.track != null) {
      meter.track.blocked(null);
    }
    Pause pause = new Pause(meter, meter.full);
    pause.last();
    if (FlightEvents.isOn()) {
      pause.endFlightEvent = FlightEvents.beginBackPressure(meter.name);
    }
    return pause;
  }

  public void beforeParking(Awaitable awaited) {
    last();
    if (FlightEvents.isOn()) {
      endFlightEvent = FlightEvents.beginWait(awaited.mark());
    }
  }

  @Override
  public void close() {
    if (stopwatch != null && lasting) {
      stopwatch.stop();
    } else if (stopwatch != null) {
      stopwatch.add(System.nanoTime() - start);
    }
    if (meter != null && meter.track != null) {
      meter.track.resumed();
    }
    if (endFlightEvent != null) {
      endFlightEvent.run();
    }
  }

  private void last() {
    if (stopwatch != null) {
      stopwatch.start(start);
      lasting = true;
    }
  }
}
