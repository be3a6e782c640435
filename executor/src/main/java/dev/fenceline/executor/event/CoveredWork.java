package dev.fenceline.executor.event;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Work that some points cover although they may complete before it: the source of a dropped wait,
 * or what stands before a queue's signal of a timeline. This class is the heart of G11.
 *
 * <p>A failure must be prompt, so a cancelled queue moves past its waits, and a timeline fails as
 * soon as a signal is skipped. Before either shows, the work that was left behind is listed with
 * the queue's epoch or with the timeline. That work ends at a leaf, which may have left work behind
 * in its turn, so the lists form a graph. Waits on timelines can give the graph cycles.
 *
 * <p>A {@link SettledPoint} is reached once every leaf that the graph leads to has settled. A leaf
 * lists nothing further after it has settled, so a search that finds none unsettled is final.
 * Nothing here registers with a leaf. A cancelled queue therefore costs its source no memory,
 * however long that runs.
 */
public final class CoveredWork implements Comparable<CoveredWork> {
  private static final AtomicLong SERIALS = new AtomicLong();

  /** The position of the wait, or the value of the signal. */
  public final long key;

  /** Rises in the order in which work is listed or promised. */
  final long serial;

  /**
   * Where the work ends. Any thread clears it once a search has found all of it over. That store
   * pairs with the load in a later search, and passes on what the work did.
   */
  private volatile @Nullable Leaf end;

  /** The unsettled leaf that the last search from here found. Any thread writes it, as a hint. */
  private volatile @Nullable Leaf lastFound;

  /** For a signal: see {@link SignalSearch}. Any thread writes it, as a cache. */
  volatile SignalSearch.@Nullable Summary summary;

  private CoveredWork(long key, long serial, @Nullable Leaf end) {
    this.key = key;
    this.serial = serial;
    this.end = end;
  }

  static CoveredWork upTo(Leaf end, long key) {
    return new CoveredWork(key, SERIALS.incrementAndGet(), end.ignoringFailure());
  }

  /** For searching a sorted set: it sorts before all the work that has this key. */
  static CoveredWork firstAt(long key) {
    return new CoveredWork(key, 0, null);
  }

  /** Every promise that is made after this call has a higher serial. */
  public static long lastSerial() {
    return SERIALS.get();
  }

  /**
   * The work that a point covers now, and that is not over. A timeline's value stands for the
   * signals that were promised up to a {@link #lastSerial}.
   */
  public static List<CoveredWork> of(Point point, long key, long serial) {
    return point.leaves().stream()
        .flatMap(
            leaf ->
                leaf instanceof LinePoint value && !value.coversWork()
                    ? ends(value.workPromisedBy(serial))
                    : Stream.of(leaf))
        .map(leaf -> upTo(leaf, key))
        .filter(work -> work.findUnsettled() != null)
        .toList();
  }

  static Stream<Leaf> ends(Stream<CoveredWork> works) {
    return works.flatMap(work -> Stream.ofNullable(work.end));
  }

  /** Null once it is known to be over. */
  public @Nullable Leaf end() {
    return end;
  }

  /**
   * Returns a leaf that has to settle before this work is over, or null if it is over. Work is
   * marked as over as the search leaves it, unless it may be on a cycle that is still being
   * searched.
   */
  @Nullable Leaf findUnsettled() {
    Set<CoveredWork> visited = new HashSet<>();
    Deque<Visit> path = new ArrayDeque<>();
    int cycles = 0;
    path.push(new Visit(this, cycles, List.of(this).iterator()));
    while (!path.isEmpty()) {
      if (!path.element().rest.hasNext()) {
        Visit left = path.pop();
        if (left.cyclesBefore == cycles) {
          left.work.markOver();
        }
        continue;
      }
      CoveredWork work = path.element().rest.next();
      Leaf leaf = work.end;
      if (leaf != null && !visited.add(work)) {
        cycles++;
      } else if (leaf != null) {
        Leaf candidate = leaf.isSettled() ? work.lastFound : leaf;
        // A leaf that has settled since the line above is searched like any other.
        if (candidate != null && !candidate.isSettled()) {
          lastFound = candidate;
          return candidate;
        }
        path.push(new Visit(work, cycles, leaf.workLeftBehind().iterator()));
      }
    }
    visited.forEach(CoveredWork::markOver);
    return null;
  }

  private void markOver() {
    end = null;
    lastFound = null;
    summary = null;
  }

  @Override
  public int compareTo(CoveredWork other) {
    int byKey = Long.compare(key, other.key);
    return byKey != 0 ? byKey : Long.compare(serial, other.serial);
  }

  /** A search's place in what one piece of work has left behind. */
  private record Visit(CoveredWork work, int cyclesBefore, Iterator<CoveredWork> rest) {}
}
