package dev.fenceline.device.sed;

import java.util.Arrays;

/**
 * Patience sorting. Each value goes on the first pile whose top is less, and remembers the top of
 * the pile before, which is not. Following those links from the last pile gives one value of each.
 */
final class PatienceSort {
  private PatienceSort() {}

  /** The indices of a longest subsequence that never increases. */
  static int[] longestNonIncreasing(long[] values) {
    int[] tops = new int[values.length];
    int[] previous = new int[values.length];
    int piles = 0;
    for (int i = 0; i < values.length; i++) {
      int pile = firstBelow(values[i], values, tops, piles);
      previous[i] = pile == 0 ? -1 : tops[pile - 1];
      tops[pile] = i;
      piles = Math.max(piles, pile + 1);
    }
    int[] chain = Arrays.copyOf(tops, piles);
    for (int pile = piles - 1; pile > 0; pile--) {
      chain[pile - 1] = previous[chain[pile]];
    }
    return chain;
  }

  private static int firstBelow(long value, long[] values, int[] tops, int piles) {
    int low = 0;
    int high = piles;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (values[tops[middle]] < value) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
