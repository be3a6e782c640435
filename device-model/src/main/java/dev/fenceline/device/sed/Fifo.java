package dev.fenceline.device.sed;

import java.util.stream.Stream;

/** The outputs in one lane. It relies on the lane's credits never to be overfilled. */
final class Fifo implements Comparable<Fifo> {
  final int lane;
  private final Slot[] slots;
  private int head;
  private int size;

  Fifo(int lane, int depth) {
    this.lane = lane;
    this.slots = Stream.generate(Slot::new).limit(depth).toArray(Slot[]::new);
  }

  boolean isEmpty() {
    return size == 0;
  }

  Slot first() {
    return slots[head];
  }

  Slot last() {
    return slots[wrap(head + size - 1)];
  }

  /** Returns the new slot, for the caller to fill. */
  Slot addLast() {
    size++;
    return last();
  }

  /** The slot stays valid until the next is added. */
  Slot removeFirst() {
    Slot first = first();
    head = wrap(head + 1);
    size--;
    return first;
  }

  /**
   * Compares two lanes that are not empty by their first outputs: by cycle, and then by the order
   * of submission.
   */
  @Override
  public int compareTo(Fifo other) {
    int byCycle = Long.compare(first().cycle, other.first().cycle);
    return byCycle != 0 ? byCycle : Long.compare(first().serial, other.first().serial);
  }

  private int wrap(int index) {
    return index < slots.length ? index : index - slots.length;
  }
}
