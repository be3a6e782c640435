package dev.fenceline.jmh.peers;

import dev.fenceline.examples.baseline.PollingRuntime;
import dev.fenceline.examples.baseline.StreamRuntime;
import java.time.Duration;

/**
 * The baseline of the examples. Its capacity is its own, and beside a flood its synchronize never
 * returns.
 */
final class PollingBackend implements Backend {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final PollingRuntime runtime = new PollingRuntime(1);

  @Override
  public Port open() {
    StreamRuntime.Stream stream = runtime.open("producer", 0);
    return new Port() {
      @Override
      public void enqueue(Runnable command) throws InterruptedException {
        stream.enqueue(command);
      }

      @Override
      public void synchronize() throws InterruptedException {
        if (!stream.synchronize(PATIENCE)) {
          throw new IllegalStateException("polling was not back after " + PATIENCE);
        }
      }
    };
  }

  @Override
  public void stop() {
    runtime.close();
  }
}
