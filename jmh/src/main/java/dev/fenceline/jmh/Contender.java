package dev.fenceline.jmh;

import dev.fenceline.examples.baseline.FencelineRuntime;
import dev.fenceline.examples.baseline.PollingRuntime;
import dev.fenceline.examples.baseline.StreamRuntime;

/** The two runtimes that offer streams. */
public enum Contender {
  FENCELINE,
  POLLING;

  StreamRuntime start() {
    return this == FENCELINE ? new FencelineRuntime(1) : new PollingRuntime(1);
  }
}
