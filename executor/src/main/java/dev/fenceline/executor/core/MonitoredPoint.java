package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;

/** A point in a queue or a key, which covers the slots before it. */
public interface MonitoredPoint extends Leaf {
  Monitored owner();

  long position();
}
