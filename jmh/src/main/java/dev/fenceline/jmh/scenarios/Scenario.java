package dev.fenceline.jmh.scenarios;

import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** What all scenarios share: their readings, and the check that each command sent has run. */
@State(Scope.Thread)
public abstract class Scenario {
  /** Fenceline's default capacity. */
  static final int SLOTS = 4096;

  /** Counted by the benchmark's thread. */
  long sent;

  private long runBefore;
  private Usage.Reading start = Usage.Reading.now();

  abstract void start() throws Exception;

  /** Adds its other threads' commands to those sent. */
  abstract void stop() throws Exception;

  /** JMH may run each iteration on another thread. */
  void handOver() {}

  @Setup
  public final void beginTrial() throws Exception {
    runBefore = Work.run();
    start();
  }

  @Setup(Level.Iteration)
  public final void beginIteration() {
    start = Usage.Reading.now();
  }

  @TearDown(Level.Iteration)
  public final void endIteration() {
    Usage.note(start, Usage.Reading.now());
    handOver();
  }

  @TearDown
  public final void endTrial() throws Exception {
    stop();
    if (Work.run() - runBefore != sent) {
      throw new IllegalStateException((Work.run() - runBefore) + " commands ran, of " + sent);
    }
  }

  /** A benchmark whose own thread only watches calls this. Its result is in the {@link Usage}. */
  static void watch() throws InterruptedException {
    Thread.sleep(100);
  }
}
