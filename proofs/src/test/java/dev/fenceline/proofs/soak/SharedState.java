package dev.fenceline.proofs.soak;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** What the producers share. Any thread writes any of it. */
final class SharedState {
  enum Incident {
    QUEUE,
    WAIT,
    FAILURE,
    CANCEL,
    TIMEOUT,
    INTERRUPT
  }

  final AtomicLong ran = new AtomicLong();

  private final AtomicLongArray incidents = new AtomicLongArray(Incident.values().length);
  private final AtomicReferenceArray<CommandOrder.Promise> promises =
      new AtomicReferenceArray<>(16);
  private final AtomicInteger posted = new AtomicInteger();

  @SuppressWarnings("EnumOrdinal")
  void count(Incident incident) {
    incidents.incrementAndGet(incident.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  long countOf(Incident incident) {
    return incidents.get(incident.ordinal());
  }

  void post(CommandOrder.Promise promise) {
    promises.set(Math.floorMod(posted.getAndIncrement(), promises.length()), promise);
  }

  /** Null at first. */
  CommandOrder.Promise anyPromise(SplittableRandom random) {
    return promises.get(random.nextInt(promises.length()));
  }
}
