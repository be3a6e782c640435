package dev.fenceline.executor.trace;

import dev.fenceline.queues.Handles;
import dev.fenceline.queues.PaddedLong;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The time that threads have spent waiting, summed, with the waits that are still going on. */
public final class Stopwatch {
  /** At a time t, the total is {@code base + running * t}, in wrapping arithmetic. */
  private record Lasting(long base, int running) {}

  private static final Lasting NONE = new Lasting(0, 0);
  private static final VarHandle BRIEF = Handles.of(MethodHandles.lookup(), "brief", long.class);
  private static final VarHandle REPORTED =
      Handles.of(MethodHandles.lookup(), "reported", long.class);
  private static final VarHandle LASTING =
      Handles.of(MethodHandles.lookup(), "lasting", Lasting.class);

  // Waiting threads update both.
  private volatile long brief;
  private volatile Lasting lasting = NONE;

  /**
   * Made and raised by the queue's owner, after each round trip. The release pairs with a reader.
   */
  private volatile @Nullable PaddedLong ofOwner;

  /**
   * Readers raise it. A wait that ends under a reader is counted too long, and a total must not
   * fall.
   */
  private volatile long reported;

  /** The waits that last count there too. */
  private final @Nullable Stopwatch parent;

  Stopwatch(@Nullable Stopwatch parent) {
    this.parent = parent;
  }

  public long nanos() {
    Lasting seen = lasting;
    long owners = ofOwner == null ? 0 : ofOwner.get();
    long total = owners + brief + seen.base + seen.running * System.nanoTime();
    for (long before = reported; before < total; before = reported) {
      REPORTED.compareAndSet(this, before, total);
    }
    return reported;
  }

  /** For a wait that has ended too soon to be worth showing while it ran. */
  public void add(long nanos) {
    long unused = (long) BRIEF.getAndAdd(this, nanos);
  }

  /**
   * Like {@link #add}, for the queue's owner alone. It writes to no line that another core reads.
   */
  public void addAsOwner(long nanos) {
    PaddedLong sum = ofOwner;
    if (sum == null) {
      ofOwner = new PaddedLong(nanos);
    } else {
      sum.setRelease(sum.getPlain() + nanos);
    }
  }

  public void start(long since) {
    change(-since, 1);
  }

  public void stop() {
    change(System.nanoTime(), -1);
  }

  private void change(long base, int running) {
    Lasting seen;
    do {
      seen = lasting;
    } while (!LASTING.compareAndSet(
        this, seen, new Lasting(seen.base + base, seen.running + running)));
    if (parent != null) {
      parent.change(base, running);
    }
  }
}
