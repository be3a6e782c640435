package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.event.CoveredWork;
import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.queues.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A queue's epochs. A reset, from any thread, only offers a new epoch. It starts with the next
 * slot, so an enqueue that races with a reset can never slip past a failure unwarned.
 */
public final class Epochs {
  private static final VarHandle LATEST =
      Handles.of(MethodHandles.lookup(), "latest", EpochLink.class);

  private final String queueName;
  private final Owner owner;

  /** The epoch that new events belong to. Replaced by a reset, on any thread. */
  private volatile EpochLink latest;

  /**
   * The epoch that the last slot went to. Written by the owner, or on a shared queue by the token's
   * holder.
   */
  private volatile EpochLink current;

  /** The earliest epoch that is not wholly settled. Written by the token's holder. */
  private volatile EpochLink oldest;

  Epochs(String queueName, Owner owner, long firstPosition) {
    this.queueName = queueName;
    this.owner = owner;
    EpochLink first = new EpochLink(new Epoch(queueName, owner, firstPosition, new WaitSources(0)));
    first.epoch.startAt(firstPosition);
    latest = first;
    current = first;
    oldest = first;
  }

  public EpochLink latest() {
    return latest;
  }

  Epoch current() {
    return current.epoch;
  }

  public EpochLink oldest() {
    return oldest;
  }

  /** Offers a successor to a failed epoch. Returns false if another reset was first. */
  boolean reset(EpochLink failed, long tail) {
    owner.wake();
    Epoch fresh = new Epoch(queueName, owner, tail, new WaitSources(failed.epoch.number + 1));
    return LATEST.compareAndSet(this, failed, new EpochLink(fresh));
  }

  /** The owner, or a shared queue's token holder: starts an offered epoch at its tail. */
  void start(EpochLink offered, long tail) {
    offered.epoch.startAt(tail);
    current.next = offered;
    current = offered;
  }

  /** The token's holder only, just before it settles a position. */
  void commit(long point) {
    EpochLink link = oldest;
    link.epoch.commit(Math.min(point, link.end()));
    while (link.end() <= point) {
      link = requireNonNull(link.next);
      link.epoch.commit(Math.min(point, link.end()));
      oldest = link;
    }
  }

  /** Any thread. No command that has not been granted yet will run. */
  void stop(Fault fault, boolean dropWaits) {
    stopUpTo(latest(), fault, dropWaits);
  }

  /** Like {@link #stop}, but spares the epochs after the given one. */
  void stopUpTo(EpochLink last, Fault fault, boolean dropWaits) {
    // Latest first: what it holds must not start once an older epoch's waits are dropped.
    stop(last.epoch, fault, dropWaits, last.epoch);
    for (EpochLink link = oldest; link != null && link != last; link = link.next) {
      stop(link.epoch, fault, dropWaits, last.epoch);
    }
  }

  /**
   * The token's holder only, before it settles a wait whose source may still run. The events of the
   * wait's epoch go on covering that source, and so do those of later epochs up to the given one,
   * which were recorded while the wait still held the queue.
   */
  void listSourceOfWait(CoveredWork source, Epoch last) {
    for (EpochLink link = oldest.at(source.key);
        link != null && link.epoch.number < last.number;
        link = link.next) {
      link.epoch.sources.add(source);
    }
    last.sources.add(source);
  }

  /** An epoch outside the queue, in which every point has failed and covers the given sources. */
  Epoch failedThroughout(Failure failure, WaitSources sources) {
    Epoch epoch = new Epoch(queueName, owner, 0, sources);
    epoch.startAt(-1);
    epoch.fail(failure.movedTo(-1));
    return epoch;
  }

  private static void stop(Epoch epoch, Fault fault, boolean dropWaits, Epoch latest) {
    epoch.stop(fault);
    if (dropWaits) {
      epoch.dropWaits(latest);
    }
  }
}
