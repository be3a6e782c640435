package dev.fenceline.executor.core;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.trace.Note;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A slot at which the device reads its clock. It holds nothing up. */
public final class TimestampSlot implements Directive {
  /** How many may wait in one queue, behind an output that has left its slot and not fired. */
  public static final int MOST_UNREAD = 65_536;

  private static final long UNSET = Long.MIN_VALUE;

  /** False for a correlation's samples, which would fill a trace. */
  final boolean isTraced;

  /** Written once, by the device or the token's holder, before the slot settles. */
  private volatile long reading = UNSET;

  /** Written instead of the reading, by the device, before the slot settles. */
  private volatile @Nullable Throwable failure;

  public TimestampSlot(boolean isTraced) {
    this.isTraced = isTraced;
  }

  void set(long nanos) {
    reading = nanos;
  }

  public boolean isSet() {
    return reading != UNSET;
  }

  void fail(Throwable cause) {
    failure = cause;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Once its slot has settled. Throws if the device had no reading. */
  public long reading() {
    if (failure != null) {
      throw new IllegalStateException(
          "the device gave no time for a timed event: time the work on the host, with System.nanoTime",
          failure);
    }
    return reading;
  }

  @Override
  public @Nullable Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
    return null;
  }

  @Override
  public Note note() {
    return new Note("timed event", List.of(), null);
  }

  @Override
  public String toString() {
    return "a timed event";
  }
}
