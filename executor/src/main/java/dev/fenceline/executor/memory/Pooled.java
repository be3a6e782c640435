package dev.fenceline.executor.memory;

import org.jspecify.annotations.Nullable;

/** One buffer of a pool. The lock's holder writes it, and so passes it to whoever acquires it. */
final class Pooled<B> {
  final B buffer;
  final long size;
  boolean isAcquired = true;

  /** Null once it is known to have settled. */
  @Nullable Release lastRelease;

  /** The stream that it was last acquired in, whose later work comes after that release. */
  @Nullable Object acquiredIn;

  Pooled(B buffer, long size) {
    this.buffer = buffer;
    this.size = size;
  }
}
