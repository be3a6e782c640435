package dev.fenceline.executor.event;

import java.util.HashSet;
import java.util.Set;

/**
 * Where a chain of stages begins, in which each stage follows the future of the one before. Its
 * lines share this, so that a chain is searched once however long it grows.
 *
 * <p>It holds until that first leaf completes, or one of the stages ends by itself. A search stores
 * it in a line and then loads the line's origin. The thread that ends the line clears the origin
 * and then loads this. So one of the two cuts it.
 */
final class StageChain {
  private final Leaf first;

  /** Set by any thread that finds one of the chain's lines ended. */
  private volatile boolean isCut;

  private StageChain(Leaf first) {
    this.first = first;
  }

  /** See {@link Leaf#origin}. Stages that wait for each other give one of themselves. */
  static Leaf originOf(LinePoint point) {
    if (point.line().origin == null) {
      return point;
    }
    Set<Line> passed = new HashSet<>();
    StageChain chain = search(point, passed);
    for (Line line : passed) {
      line.chain = chain;
      if (line.origin == null) {
        leave(line);
      }
    }
    return chain.first;
  }

  /** For a line whose origin has been cleared. */
  static void leave(Line line) {
    StageChain chain = line.chain;
    if (chain != null) {
      chain.isCut = true;
      line.chain = null;
    }
  }

  private static StageChain search(Leaf start, Set<Line> passed) {
    Leaf leaf = start;
    while (leaf instanceof LinePoint stage) {
      StageChain known = stage.line().chain;
      if (known != null && !known.isCut && !known.first.isComplete()) {
        return known;
      }
      Point origin = stage.line().origin;
      Leaf next = origin == null ? null : origin.firstIncomplete();
      if (next == null || !passed.add(stage.line())) {
        break;
      }
      leaf = next;
    }
    return new StageChain(leaf);
  }
}
