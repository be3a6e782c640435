package dev.fenceline.executor.point;

import dev.fenceline.executor.failure.Failure;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Waiters;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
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
public final class Line {
  public final String name;

  /** Stands for this line where keeping the line itself would keep its failure. */
  final Object identity = new Object();

  final boolean coversWork;
  final Parker parker;

  /** The value, or its complement once failed. Any thread updates it. */
  private final AtomicLong verdict = new AtomicLong();

  /** Any thread raises it, after the verdict. That pairs with an observer's load, for G2. */
  private final AtomicLong shown = new AtomicLong();

  /** Set by the first failing thread, before it freezes the verdict. */
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

  final Waiters settling = new Waiters(this::decided);
  final Waiters settled = new Waiters(shown::get);

  /** Added to by enqueuing threads, and taken from as each signal is given or dropped. */
  private final ConcurrentSkipListSet<Promise> promises = new ConcurrentSkipListSet<>();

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

  /** Notes that a queue has a signal of this value on its way. */
  public Promise promise(long value, Object signaller) {
    Promise promise = Promise.of(value, signaller);
    promises.add(promise);
    return promise;
  }

  public void withdraw(Promise promise) {
    promises.remove(promise);
  }

  /** For each queue that has a signal on its way, the highest value. */
  public Map<Object, Long> promised() {
    Map<Object, Long> highest = new LinkedHashMap<>();
    promises.forEach(promise -> highest.put(promise.signaller(), promise.value()));
    return highest;
  }

  public int waiterCount() {
    return settling.size() + settled.size();
  }

  long shown() {
    return shown.get();
  }

  long decided() {
    long seen = verdict.get();
    return seen < 0 ? Long.MAX_VALUE : seen;
  }

  private void publish() {
    long reached = decided();
    settling.releaseAndHelp(reached);
    shown.accumulateAndGet(reached, Math::max);
    settled.release(reached);
  }

  private void requireForwards(long current, long value) {
    if (value < current) {
      throw new IllegalArgumentException(
          "timeline %s is at %d, and cannot go back to %d: signal %2$d or more"
              .formatted(Text.quote(name), current, value));
    }
  }
}
