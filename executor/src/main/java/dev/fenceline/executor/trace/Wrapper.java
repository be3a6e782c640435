package dev.fenceline.executor.trace;

import org.jspecify.annotations.Nullable;

/** A command of the executor's own, which a trace names after the user's task in it. */
public interface Wrapper {
  /** Null once it has let go of that. */
  @Nullable Object wrapped();
}
