package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.Peer;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Param;

/** A scenario in which the benchmark's thread enqueues one command and synchronizes. */
public abstract class Caller extends Scenario {
  @Param({"FENCELINE"})
  public Peer peer = Peer.FENCELINE;

  @Param({"300"})
  public int rehearsalMillis;

  final Load load = new Load();
  private @Nullable Backend backend;
  private Backend.@Nullable Port port;

  final void connect(Backend running, Backend.Port own) {
    backend = running;
    port = own;
  }

  final void roundTrip(Work work) throws InterruptedException {
    requireNonNull(port).call(work.command(sent++));
  }

  /** A paced caller makes too few calls to get compiled. */
  final void rehearse(long pauseNanos) throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(rehearsalMillis);
    while (System.nanoTime() < end) {
      roundTrip(Work.CONSTANT);
      LockSupport.parkNanos(pauseNanos);
    }
  }

  @Override
  final void handOver() {
    requireNonNull(port).handOver();
  }

  @Override
  final void stop() throws InterruptedException, ExecutionException {
    sent += load.stop();
    requireNonNull(backend).stop();
  }
}
