package dev.fenceline.executor.event;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link EventFuture} knows of the work behind it. A future that the library completes has
 * its {@link FutureSource}, and those that are derived from it share a {@link DerivedContext}.
 */
interface FutureContext {
  /** The one whose threads complete the future. */
  FutureCompleter completer();

  Completion.Kind kind();

  /** Null once the source's future is done and the point's work is over. */
  @Nullable Point point();

  /** Makes a call that completes the future, and so may run its continuations. */
  boolean runContinuations(BooleanSupplier completion);

  FutureContext forDerived();

  /** Whether its continuations go on for a producer outside the executor. */
  default boolean isForOutside() {
    return kind() == Completion.Kind.FOR_OUTSIDE;
  }
}
