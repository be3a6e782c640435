package dev.fenceline.device.cluster;

import dev.fenceline.queues.PaddedLong;

/**
 * A bit that flips when a fixed number of parties have arrived: a slot, or a local barrier.
 *
 * <p>The bit is the sign of one word. Each party adds 1, but for a single heavy one, which adds
 * what then remains to half the word's range. So the last arrival flips the bit and clears the
 * count in one atomic addition, in whatever order they come.
 */
final class Phase {
  /** The parties add to it, which pairs with the load in {@link #bit}. */
  final PaddedLong word = new PaddedLong(0);

  final Sleepers sleepers;
  private final long heavyWeight;

  Phase(int parties, Sleepers sleepers) {
    this.sleepers = sleepers;
    this.heavyWeight = Long.MIN_VALUE - (parties - 1);
  }

  /** Returns the bit as it was before this arrival. */
  int arrive(boolean heavy) {
    long weight = heavy ? heavyWeight : 1;
    long before = word.getAndAdd(weight);
    if (bitOf(before + weight) != bitOf(before)) {
      sleepers.wakeAll();
    }
    return bitOf(before);
  }

  int bit() {
    return bitOf(word.get());
  }

  private static int bitOf(long word) {
    return (int) (word >>> 63);
  }
}
