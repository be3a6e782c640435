package dev.fenceline.device.clock;

import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The best lower bound on a value that changes at no more than a known rate. A fact "at this time
 * it was at least that" is a cone, and the bound is the highest cone. Cones that lie under another
 * are dropped, so at any time only its two neighbours can be highest.
 */
final class Floor {
  /** Beyond this many, every other cone is dropped, which can only lower the bound. */
  static final int MOST_CONES = 1 << 14;

  private final NavigableMap<Long, Long> cones = new TreeMap<>();
  private final double rate;

  Floor(double rate) {
    this.rate = rate;
  }

  /** {@code Long.MIN_VALUE} while nothing is known. */
  long at(long time) {
    return Math.max(
        heightOf(cones.floorEntry(time), time), heightOf(cones.higherEntry(time), time));
  }

  void raise(long time, long value) {
    if (value <= at(time)) {
      return;
    }
    Map.Entry<Long, Long> fresh = Map.entry(time, value);
    dropUnder(fresh, cones.headMap(time, false).descendingMap());
    dropUnder(fresh, cones.tailMap(time, false));
    cones.put(time, value);
    if (cones.size() > MOST_CONES) {
      thin();
    }
  }

  /** The time of some cone, or zero. */
  long anyTime() {
    return cones.isEmpty() ? 0 : cones.lastKey();
  }

  void copyFrom(Floor other) {
    cones.putAll(other.cones);
  }

  int size() {
    return cones.size();
  }

  private void dropUnder(Map.Entry<Long, Long> cone, NavigableMap<Long, Long> nearestFirst) {
    for (Map.Entry<Long, Long> next = nearestFirst.firstEntry();
        next != null && next.getValue() <= heightOf(cone, next.getKey());
        next = nearestFirst.firstEntry()) {
      nearestFirst.pollFirstEntry();
    }
  }

  private void thin() {
    boolean drop = false;
    for (Iterator<Long> newestFirst = cones.descendingKeySet().iterator();
        newestFirst.hasNext();
        drop = !drop) {
      newestFirst.next();
      if (drop) {
        newestFirst.remove();
      }
    }
  }

  private long heightOf(Map.@Nullable Entry<Long, Long> cone, long time) {
    return cone == null
        ? Long.MIN_VALUE
        : cone.getValue() - (long) Math.ceil(rate * Math.abs((double) (time - cone.getKey())));
  }
}
