package dev.fenceline.jmh.scenarios;

import static java.util.Objects.requireNonNull;

import dev.fenceline.jmh.peers.Backend;
import dev.fenceline.jmh.peers.Peer;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Param;

/** A scenario in which the benchmark's thread enqueues one command and synchronizes. */
public abstract class Caller extends Scenario {
  @Param({"FENCELINE"})
  public Peer peer = Peer.FENCELINE;

  final Load load = new Load();
  private @Nullable Backend backend;
  private Backend.@Nullable Port port;

  final void connect(Backend running, Backend.Port own) {
    backend = running;
    port = own;
  }

  final void roundTrip(Work work) throws InterruptedException {
    Backend.Port own = requireNonNull(port);
    own.enqueue(work.command(sent++));
    own.synchronize();
  }

  /** A paced caller makes too few calls to get compiled. */
  final void rehearse() throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(300);
    while (System.nanoTime() < end) {
      roundTrip(Work.CONSTANT);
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
