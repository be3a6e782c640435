package dev.fenceline.examples.stages;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedFault;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** The last stage: notes on the host how each attempt ended, in the order of submission. */
final class Logbook {
  private final SoftwareQueue<Runnable> queue;
  private final Scope scope;
  // Written by the host device's thread, and read only after a synchronize.
  private final List<Entry> entries = new ArrayList<>();

  Logbook(SoftwareQueue<Runnable> queue, Scope scope) {
    this.queue = queue;
    this.scope = scope;
  }

  /** Returns at once. The entry is written when the other device is done with the attempt. */
  void follow(Attempt attempt, List<Output> outputs, Event done) {
    // Waiting for the event itself would let one job's failure stop the log of all.
    queue.waitFor(done.settled());
    queue.enqueue(
        () ->
            entries.add(
                new Entry(attempt.job(), attempt.number(), outcome(done), scope.edgesOf(outputs))));
  }

  /** Waits for the entries of all the attempts followed so far. */
  List<Entry> entries() throws InterruptedException {
    queue.synchronize();
    return List.copyOf(entries);
  }

  private static Outcome outcome(Event done) {
    return done.failure().map(Logbook::outcomeOf).orElse(Outcome.FIRED);
  }

  private static Outcome outcomeOf(CommandFailedException failure) {
    if (failure.getCause() instanceof CancellationException) {
      return Outcome.CANCELLED;
    }
    if (failure.getCause() instanceof SedFault fault && fault.kind() == SedFault.Kind.UNDERFLOW) {
      return Outcome.TOO_LATE;
    }
    throw failure;
  }
}
