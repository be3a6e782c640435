package dev.fenceline.executor.event;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sources of the waits that a queue has moved past while they could still run, as the events of
 * one epoch cover them. See {@link CoveredWork}.
 */
public final class WaitSources {
  /**
   * By the wait's position. The token's holder makes it and adds to it, before it settles that
   * position, which pairs with an observer's load of the position. Any thread removes what is over.
   */
  private volatile @Nullable ConcurrentSkipListSet<CoveredWork> sources;

  /** The token's holder's own: how many to add before it looks at the whole set again. */
  private int untilSweep;

  /** Other epochs' sources, which a view of several has in place of its own. */
  private final List<WaitSources> parts;

  /** The number of its epoch, or of the earliest among its parts. */
  public final long epochNumber;

  public WaitSources(long epochNumber) {
    this.epochNumber = epochNumber;
    this.parts = List.of();
  }

  /** Makes a view of two epochs' sources. */
  public WaitSources(WaitSources earlier, WaitSources later) {
    this.epochNumber = earlier.epochNumber;
    this.parts = List.of(earlier, later);
  }

  /** The token's holder only. */
  public void add(CoveredWork source) {
    ConcurrentSkipListSet<CoveredWork> set = sources;
    if (set == null) {
      set = new ConcurrentSkipListSet<>();
      sources = set;
    }
    // This keeps the set small even if nobody ever asks what has settled. A sweep comes only once
    // the set has doubled, so that an addition costs constant time.
    if (untilSweep-- == 0) {
      set.removeIf(work -> work.findUnsettled() == null);
      untilSweep = set.size();
    }
    set.add(source);
  }

  public boolean isEmpty() {
    ConcurrentSkipListSet<CoveredWork> set = sources;
    return parts.isEmpty() && (set == null || set.isEmpty());
  }

  /** The latest come first, since they tend to end last, which spares a waiter many wake-ups. */
  public Stream<CoveredWork> before(long point) {
    ConcurrentSkipListSet<CoveredWork> set = sources;
    if (set == null) {
      return parts.stream().flatMap(part -> part.before(point));
    }
    return Stream.iterate(set.lower(CoveredWork.firstAt(point)), Objects::nonNull, set::lower)
        .filter(work -> work.end() != null || !set.remove(work));
  }

  /** The ends of the sources from one position up to another. */
  public Stream<Leaf> between(long start, long end) {
    ConcurrentSkipListSet<CoveredWork> set = sources;
    return set == null
        ? parts.stream().flatMap(part -> part.between(start, end))
        : CoveredWork.ends(before(end).takeWhile(work -> work.key >= start));
  }
}
