package dev.fenceline.executor.event;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.DeferrableAction;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Waiters;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value that any thread may raise, until any thread fails it: a timeline. With the single step
 * from 0 to 1, it also stands for a stage or a callback.
 *
 * <p>A signal or a failure first wins a compare-and-set on the <em>verdict</em>, which orders it
 * among all others. It then wakes resting claims, raises what is <em>shown</em>, and releases the
 * waiters. A failure shows as infinity, so that every point completes. Each caller does those three
 * steps for whatever verdict it finds, so nobody waits for a thread that has stopped halfway.
 */
public final class Line extends DeferrableAction {
  public final String name;

  /** Stands for this line where keeping the line itself would keep its failure. */
  final Object identity = new Object();

  final boolean coversWork;

  /** Whether only its origin can end it, short of a failure. Set by the thread that makes it. */
  boolean needsOrigin;

  final Parker parker;

  /** The value, or its complement once failed. Any thread updates it. */
  private final AtomicLong verdict = new AtomicLong();

  /** Any thread raises it, after the verdict. That pairs with an observer's load, for G2. */
  private final AtomicLong shown = new AtomicLong();

  /** Set by the first failing thread, before it freezes the verdict. */
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

  /** Set once, by the first thread that makes a future of this line. */
  final AtomicReference<@Nullable Object> futureOrder = new AtomicReference<>();

  final Waiters settling = new Waiters(this::decided);
  final Waiters settled = new Waiters(shown::get);

  /** Each waits for the next promise that reaches its value, whatever has been promised before. */
  final Waiters promised = new Waiters(() -> -1);

  /**
   * The queued signals, by value. Enqueuing threads add to it, and a signal leaves as it is given
   * or refused. On a failed line it stays, since the work before it may still be running.
   */
  private final ConcurrentSkipListSet<CoveredWork> promises = new ConcurrentSkipListSet<>();

  /**
   * The serial of the latest promise, or its negative once that is withdrawn. Any thread stores it
   * after it has changed the promises, which pairs with the load in {@link #version}.
   */
  private volatile long lastChange;

  /** Any thread writes it, so that the next dropped wait need not pass the same promises. */
  private volatile LatePromises latePromises = LatePromises.NONE;

  /**
   * The point of the future of ours that this stage follows, if any. The thread that makes the line
   * sets it, and the one that ends the line clears it.
   */
  volatile @Nullable Point origin;

  /** Where that origin leads. Any thread writes it: see {@link StageChain}. */
  volatile @Nullable StageChain chain;

  private Line(String name, boolean coversWork, Parker parker) {
    this.name = name;
    this.coversWork = coversWork;
    this.parker = parker;
  }

  public static Line timeline(String name, Parker parker) {
    return new Line(name, false, parker);
  }

  /** A line that reaches 1, or fails, when the described piece of work has ended. */
  public static Line ofWork(String description, Parker parker) {
    return new Line(description, true, parker);
  }

  /** A line for a stage, which also covers the work of the point that the stage follows. */
  public static Line ofStage(String description, @Nullable Point origin, Parker parker) {
    Line line = ofWork(description, parker);
    line.origin = origin;
    return line;
  }

  /** Like {@link #ofStage}, for a line of the library's own that waits for the origin. */
  public static Line behind(String description, Point origin, Parker parker) {
    Line line = ofStage(description, origin, parker);
    line.needsOrigin = true;
    return line;
  }

  /** For the one thread that is going to end the line, once it knows the origin better. */
  public void moveBehind(Point exact) {
    origin = exact;
    StageChain.leave(this);
  }

  public LinePoint at(long value) {
    return new LinePoint(this, value, true);
  }

  /** What is shown is read first, so that it is never a failure's infinity that counts. */
  public long value() {
    long seen = shown.get();
    long decided = verdict.get();
    return Math.min(seen, decided < 0 ? ~decided : decided);
  }

  /**
   * Returns false if the line has failed.
   *
   * @throws IllegalArgumentException if it is beyond the value already
   */
  public boolean signal(long value) {
    coverOrigin();
    long before = verdict.getAndUpdate(seen -> seen < 0 ? seen : Math.max(seen, value));
    publish();
    requireForwards(before, value);
    return before >= 0;
  }

  /** Refuses a value that is already known to go backwards. */
  public void requireForwards(long value) {
    requireForwards(verdict.get(), value);
  }

  /** Fails every later value, for good. Only the first failure counts. */
  public void fail(Failure cause) {
    coverOrigin();
    failure.compareAndSet(null, cause.movedTo(-1));
    verdict.getAndUpdate(seen -> seen < 0 ? seen : ~seen);
    publish();
  }

  /** The failure of a value, so far. */
  public @Nullable Failure failureAt(long value) {
    long seen = verdict.get();
    return seen < 0 && value > ~seen ? failure.get() : null;
  }

  public @Nullable Failure failure() {
    return failure.get();
  }

  /** Notes that a queue will signal this value once it has reached a point. */
  public CoveredWork promise(long value, Leaf signaller) {
    CoveredWork promise = CoveredWork.upTo(signaller, value);
    try {
      promises.add(promise);
      lastChange = promise.serial;
      promised.release(value);
      return promise;
    } catch (OutOfMemoryError full) {
      retract(promise);
      throw full;
    }
  }

  /**
   * Notes that a signal has been given, skipped or refused. On a failed line, neighbouring promises
   * whose work is over merge into the higher one, which keeps the list short and still tells that
   * their values were promised.
   */
  public void withdraw(CoveredWork promise) {
    if (verdict.get() >= 0) {
      retract(promise);
    } else if (promise.findUnsettled() == null) {
      for (CoveredWork lower = promises.lower(promise);
          lower != null && lower.findUnsettled() == null;
          lower = promises.lower(promise)) {
        promises.remove(lower);
      }
    }
  }

  /** Forgets a promise outright, which is safe for a signal that no queue has accepted. */
  public void retract(CoveredWork promise) {
    promises.remove(promise);
    lastChange = -promise.serial;
  }

  /** The queued signals, lowest first. */
  public Stream<CoveredWork> promises() {
    return promises.stream();
  }

  public int waiterCount() {
    return settling.size() + settled.size();
  }

  /** Among the promises up to a serial, those of the lowest value that reaches the given one. */
  Stream<CoveredWork> firstPromisesOf(long value, long serial) {
    CoveredWork first = promises.ceiling(CoveredWork.firstAt(value));
    if (first != null && first.serial > serial) {
      LatePromises known = latePromises;
      while (first != null && first.serial > serial) {
        boolean isKnown =
            known.serial >= serial && known.start <= first.key && first.key < known.end;
        first = isKnown ? promises.ceiling(CoveredWork.firstAt(known.end)) : promises.higher(first);
      }
      long end = first == null ? Long.MAX_VALUE : first.key;
      boolean extendsKnown = known.serial == serial && known.end == end;
      latePromises =
          new LatePromises(serial, extendsKnown ? Math.min(known.start, value) : value, end);
    }
    long key = first == null ? -1 : first.key;
    return Stream.iterate(
        first, next -> next != null && next.key == key && next.serial <= serial, promises::higher);
  }

  Version version() {
    return new Version(decided(), lastChange);
  }

  long shown() {
    return shown.get();
  }

  long decided() {
    long seen = verdict.get();
    return seen < 0 ? Long.MAX_VALUE : seen;
  }

  /** A stage can end before the work that it follows, by a timeout or a recovery. */
  private void coverOrigin() {
    Point source = origin;
    if (source != null) {
      promises.addAll(CoveredWork.of(source, 1, Long.MAX_VALUE));
    }
  }

  private void publish() {
    try {
      finish();
    } catch (OutOfMemoryError full) {
      defer(full);
      throw full;
    }
  }

  @Override
  protected void finish() {
    long reached = decided();
    settling.releaseAndHelp(reached);
    shown.accumulateAndGet(reached, Math::max);
    settled.release(reached);
    if (origin != null) {
      origin = null;
      StageChain.leave(this);
    }
  }

  private void requireForwards(long current, long value) {
    if (value < current) {
      throw new IllegalArgumentException(
          "timeline %s is at %d, and cannot go back to %d: signal %2$d or more"
              .formatted(Text.quote(name), current, value));
    }
  }

  /** Differs once the line has moved or failed, or its promises have changed. */
  record Version(long decided, long lastChange) {}

  /** All promises of the values from the start up to the end were made after the serial. */
  private record LatePromises(long serial, long start, long end) {
    static final LatePromises NONE = new LatePromises(0, 0, 0);
  }
}
