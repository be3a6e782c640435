package dev.fenceline.executor.point;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A signal that is enqueued and not yet given. Sorted by value.
 *
 * @param value what it will signal
 * @param serial tells promises of one value apart
 * @param signaller the state of its queue
 */
public record Promise(long value, long serial, Object signaller) implements Comparable<Promise> {
  private static final AtomicLong SERIALS = new AtomicLong();

  static Promise of(long value, Object signaller) {
    return new Promise(value, SERIALS.incrementAndGet(), signaller);
  }

  @Override
  public int compareTo(Promise other) {
    int byValue = Long.compare(value, other.value);
    return byValue != 0 ? byValue : Long.compare(serial, other.serial);
  }
}
