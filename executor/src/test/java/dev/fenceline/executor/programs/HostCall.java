package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;

/** A callback, which runs when the program says so. */
final class HostCall extends Slot {
  private final CompletableFuture<Runnable> handedOver = new CompletableFuture<>();
  boolean ran;

  HostCall(ModelQueue queue) {
    super(queue);
  }

  void enqueue() {
    queue.real.callback(() -> ran = true, handedOver::complete);
  }

  /** Call this once it is the queue's first slot that is not over, and no signal is pending. */
  void run() {
    handedOver.join().run();
    assertThat(ran).as("G7: %s is dropped without cause", this).isTrue();
  }

  @Override
  boolean conclude() {
    if (dropped && !ran) {
      epoch.failAt(index, ModelFailure.CANCEL);
    }
    return ran || epoch.failure != null;
  }
}
