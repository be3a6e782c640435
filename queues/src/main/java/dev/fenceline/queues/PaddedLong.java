package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A long with a cache line to itself. Access is volatile, unless it says plain. The Disruptor's
 * {@code Sequence} has only an acquiring load, and the protocols here rest on volatile ones.
 */
public final class PaddedLong extends PaddedLongFields {
  long after1, after2, after3, after4, after5, after6, after7;

  public PaddedLong(long initial) {
    value = initial;
  }

  public long get() {
    return value;
  }

  /** Is ordered before this thread's later volatile loads, which costs a store-load fence. */
  public void set(long next) {
    value = next;
  }

  /** Has no ordering: something else must order it after the store. */
  public long getPlain() {
    return (long) VALUE.get(this);
  }

  /** Has no ordering: something else must publish it. */
  public void setPlain(long next) {
    VALUE.set(this, next);
  }

  /** Publishes this thread's earlier accesses, with no store-load fence. */
  public void setRelease(long next) {
    VALUE.setRelease(this, next);
  }

  public boolean compareAndSet(long expected, long next) {
    return VALUE.compareAndSet(this, expected, next);
  }

  public long getAndSet(long next) {
    return (long) VALUE.getAndSet(this, next);
  }

  public long getAndAdd(long delta) {
    return (long) VALUE.getAndAdd(this, delta);
  }
}

abstract class PaddedLongFields extends Padded {
  static final VarHandle VALUE = Handles.of(MethodHandles.lookup(), "value", long.class);

  /** Each user says which thread writes it. */
  volatile long value;
}
