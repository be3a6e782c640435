package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A long with a cache line to itself. Access is volatile unless the method says plain. */
public final class PaddedLong extends PaddedValue {
  long after1, after2, after3, after4, after5, after6, after7, after8;

  public PaddedLong(long initial) {
    value = initial;
  }

  public long get() {
    return value;
  }

  /** For the only writer, reading back its own store. */
  public long getPlain() {
    return (long) VALUE.get(this);
  }

  /** Is ordered before this thread's later volatile loads, which costs a store-load fence. */
  public void set(long next) {
    value = next;
  }

  public void setPlain(long next) {
    VALUE.set(this, next);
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

/** The JVM reorders fields within a class, but lays a superclass's longs out first. */
abstract class LeadingPad {
  long before1, before2, before3, before4, before5, before6, before7;
}

abstract class PaddedValue extends LeadingPad {
  static final VarHandle VALUE = Handles.of(MethodHandles.lookup(), "value", long.class);

  /** Each user says which thread writes it. */
  volatile long value;
}
