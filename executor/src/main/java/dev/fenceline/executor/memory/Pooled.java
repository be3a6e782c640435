package dev.fenceline.executor.memory;

import org.jspecify.annotations.Nullable;

/**
 * One buffer of a pool. The lock's holder writes it, and so does the thread that is acquiring it.
 */
final class Pooled<B> {
  final B buffer;
  final long size;
  boolean isAcquired = true;

  /** Null once it is known to have settled. */
  @Nullable Release lastRelease;

  /**
   * Stands for the queue that has acquired it, all of whose later work comes after that release.
   */
  @Nullable Object acquiredFor;

  Pooled(B buffer, long size) {
    this.buffer = buffer;
    this.size = size;
  }
}
