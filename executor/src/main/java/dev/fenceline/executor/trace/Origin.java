package dev.fenceline.executor.trace;

import dev.fenceline.device.clock.ClockDomain;
import dev.fenceline.device.clock.Correlation;
import org.jspecify.annotations.Nullable;

/** One executor and its device, as a trace knows them. It keeps neither reachable. */
public final class Origin {
  public final String name;
  public final boolean inOrder;

  /** Null if the device has no clock, or a simulated one. */
  public final @Nullable ClockDomain clock;

  final Recorder recorder;

  /** The latest. Written by any thread that correlates, and read by one that exports. */
  public volatile @Nullable Correlation correlation;

  public Origin(Recorder recorder, String name, @Nullable ClockDomain clock, boolean inOrder) {
    this.recorder = recorder;
    this.name = name;
    this.clock = clock != null && clock.driftBoundPpm().isPresent() ? clock : null;
    this.inOrder = inOrder;
  }
}
