package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An epoch's place among its queue's epochs. Kept apart, so that an old event holds no others. */
public final class EpochLink {
  public final Epoch epoch;

  /** Written once, before the successor's first slot is published: see {@link Epochs#start}. */
  volatile @Nullable EpochLink next;

  EpochLink(Epoch epoch) {
    this.epoch = epoch;
  }

  /** The link of the epoch that holds a published position: this one, or a later one. */
  public EpochLink at(long position) {
    EpochLink link = this;
    while (link.end() <= position) {
      link = requireNonNull(link.next);
    }
    return link;
  }

  /** Where the next epoch starts, or {@code Long.MAX_VALUE}. */
  long end() {
    EpochLink successor = next;
    return successor == null ? Long.MAX_VALUE : successor.epoch.start();
  }
}
