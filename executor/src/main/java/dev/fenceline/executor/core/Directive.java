package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.trace.Note;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A slot that is not for the device to run: a wait, a signal, a callback or a timestamp. */
public interface Directive {
  /** What the slot at this position is held by, or null. Any thread may ask. */
  @Nullable Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test);

  /** What a trace shows of it. */
  Note note();

  /** A shared queue's producer is about to try to add this at a point, and may try again. */
  default void beforePlacingAt(long position, Epoch epoch) {}

  /**
   * The call that was adding this slot is throwing instead.
   *
   * @param stop the queue's failure, if that is the reason
   */
  default void onRefused(RuntimeException refusal, @Nullable Failure stop) {}

  /** The call that was adding this slot has found the queue or the heap full, and gives up. */
  default void onNoRoom() {}
}
