package dev.fenceline.executor.graph;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Drops the edges of a graph that other edges imply. No known method finds all of them in linear
 * time, and one that stays costs only speed. So this finds those of two kinds:
 *
 * <ul>
 *   <li>Each one within a block of 4,096 consecutive nodes, by a set of each node's ancestors
 *       there.
 *   <li>At any distance, one from an ancestor in the tree where each node's parent is the latest
 *       that it depends on. A subtree is a range of numbers, so that test takes constant time.
 * </ul>
 */
final class ImpliedEdges {
  private static final int BLOCK = 4096;

  // The subtree of a node has the numbers from its own, up to that plus its size.
  private final int[] number;
  private final int[] subtreeSize;

  /** For each node of the present block, its ancestors in that block. */
  private final BitSet[] ancestors;

  private ImpliedEdges(List<int[]> dependencies) {
    int size = dependencies.size();
    number = new int[size];
    subtreeSize = new int[size];
    ancestors = Stream.generate(BitSet::new).limit(Math.min(size, BLOCK)).toArray(BitSet[]::new);
    numberTheTree(dependencies);
  }

  /** Each node's dependencies must be earlier nodes, in rising order. They stay so. */
  static void dropFrom(List<int[]> dependencies) {
    ImpliedEdges edges = new ImpliedEdges(dependencies);
    for (int node = 0; node < dependencies.size(); node++) {
      dependencies.set(node, edges.neededOf(node, dependencies.get(node)));
    }
  }

  private void numberTheTree(List<int[]> dependencies) {
    for (int node = number.length - 1; node >= 0; node--) {
      int[] after = dependencies.get(node);
      subtreeSize[node]++;
      if (after.length > 0) {
        subtreeSize[after[after.length - 1]] += subtreeSize[node];
      }
    }
    int[] nextFree = new int[number.length + 1]; // The last is for the roots.
    for (int node = 0; node < number.length; node++) {
      int[] after = dependencies.get(node);
      int parent = after.length == 0 ? number.length : after[after.length - 1];
      number[node] = nextFree[parent];
      nextFree[parent] += subtreeSize[node];
      nextFree[node] = number[node] + 1;
    }
  }

  /** It goes from the latest dependency back, since only a later one can imply another. */
  private int[] neededOf(int node, int[] after) {
    int blockStart = node - node % BLOCK;
    BitSet reached = ancestors[node - blockStart];
    reached.clear();
    int first = after.length;
    for (int i = after.length - 1; i >= 0; i--) {
      int other = after[i];
      boolean isInBlock = other >= blockStart;
      boolean isImplied =
          isInBlock
              ? reached.get(other - blockStart)
              : i < after.length - 1 && isInSubtree(after[after.length - 1], other);
      if (!isImplied) {
        after[--first] = other;
        if (isInBlock) {
          reached.set(other - blockStart);
          reached.or(ancestors[other - blockStart]);
        }
      }
    }
    return first == 0 ? after : Arrays.copyOfRange(after, first, after.length);
  }

  private boolean isInSubtree(int node, int root) {
    return number[root] <= number[node] && number[node] < number[root] + subtreeSize[root];
  }
}
