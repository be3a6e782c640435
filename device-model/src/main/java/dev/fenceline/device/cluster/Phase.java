package dev.fenceline.device.cluster;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A bit that flips when a fixed number of parties have arrived: a slot, or a local barrier.
 *
 * <p>The bit is the sign of one word. Each party adds 1, but for a single heavy one, which adds
 * what then remains to half the word's range. So the last arrival flips the bit and clears the
 * count in one atomic addition, in whatever order they come.
 */
final class Phase {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  /** Keeps an array's words off the cache lines of other objects. */
  private static final int PAD = 16;

  /** The parties add to its word there, which pairs with the load in {@link #bit}. */
  final long[] words;

  final int index;

  final ParkedMembers parkedMembers;
  private final long heavyWeight;

  Phase(long[] words, int index, int parties, ParkedMembers parkedMembers) {
    this.words = words;
    this.index = PAD + index;
    this.parkedMembers = parkedMembers;
    this.heavyWeight = Long.MIN_VALUE - (parties - 1);
  }

  /** Room for that many phases, side by side. */
  static long[] newWords(int count) {
    return new long[count + 2 * PAD];
  }

  /** Returns the bit as it was before this arrival. */
  int arrive(boolean heavy) {
    long weight = heavy ? heavyWeight : 1;
    long before = (long) WORD.getAndAdd(words, index, weight);
    if (bitOf(before + weight) != bitOf(before)) {
      parkedMembers.wakeAll();
    }
    return bitOf(before);
  }

  int bit() {
    return bitOf((long) WORD.getVolatile(words, index));
  }

  private static int bitOf(long word) {
    return (int) (word >>> 63);
  }
}
