package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.trace.LatencyLog;
import dev.fenceline.executor.trace.Track;
import dev.fenceline.queues.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the trace and the latencies to another producer, which then pays nothing for them. */
final class MeteredProducer<C> extends Producer<C> {
  private final Producer<C> inner;
  private final @Nullable Track track;
  private final @Nullable LatencyLog latencies;

  MeteredProducer(Producer<C> inner) {
    super(inner.queue);
    this.inner = inner;
    this.track = queue.meter.track;
    this.latencies = queue.meter.latencies;
  }

  /** An owner knows where its command will go, so it needs no receipt, and allocates nothing. */
  @Override
  public boolean tryEnqueue(C command) {
    if (queue.sharedRing != null || !queue.owner.isCurrentThread()) {
      return super.tryEnqueue(command);
    }
    requireNonNull(command, "command is null");
    Object label = track == null ? "" : Track.labelOf(command);
    long position = queue.ring.tail;
    long start = System.nanoTime();
    if (latencies != null) {
      latencies.setStart(position, start);
    }
    if (!inner.tryEnqueue(command)) {
      return false;
    }
    if (track != null) {
      track.enqueued(start, position, label);
    }
    if (latencies != null) {
      latencies.onEnqueued(System.nanoTime() - start);
    }
    return true;
  }

  /** On a shared queue, a first try would take the room that a blocked producer is owed. */
  @Override
  public void enqueue(C command) {
    if (queue.sharedRing != null || !tryEnqueue(command)) {
      super.enqueue(command);
    }
  }

  @Override
  public void handOver() {
    inner.handOver();
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    List<Object> labels = labelsOf(entry);
    long start = begin(entry);
    return record(inner.tryAdd(entry), entry, labels, start);
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    List<Object> labels = labelsOf(entry);
    long start = begin(entry);
    Receipt receipt = inner.add(entry, deadline);
    if (receipt == null) {
      time(entry, start); // A wait for room that runs out is the longest stall of all.
    }
    return record(receipt, entry, labels, start);
  }

  private static long begin(Entry<?> entry) {
    long now = System.nanoTime();
    if (entry.directive == null) {
      entry.startNanos = now;
    }
    return now;
  }

  /** Before the entry is added, since a label may throw. */
  private List<Object> labelsOf(Entry<C> entry) {
    Directive directive = entry.directive;
    if (track == null || (directive instanceof TimestampSlot stamp && !stamp.isTraced)) {
      return List.of();
    }
    return directive != null
        ? List.of(directive.note().name())
        : entry.commands.stream().map(Track::labelOf).toList();
  }

  private @Nullable Receipt record(
      @Nullable Receipt receipt, Entry<C> entry, List<Object> labels, long start) {
    if (receipt == null) {
      return null;
    }
    for (int i = 0; i < labels.size(); i++) {
      requireNonNull(track).enqueued(start, receipt.start() + i, labels.get(i));
    }
    time(entry, start);
    return receipt;
  }

  private void time(Entry<C> entry, long start) {
    if (latencies != null && entry.directive == null) {
      latencies.onEnqueued(System.nanoTime() - start);
    }
  }
}
