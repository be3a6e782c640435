package dev.fenceline.executor.trace;

import dev.fenceline.device.Labelled;
import org.jspecify.annotations.Nullable;

/** One software queue in a trace, and the words for what happens to it. Any thread may record. */
public final class Track {
  public final Origin origin;
  public final String name;

  /** Negative for a queue that moves. */
  public final int hardwareQueue;

  /** What {@link Mark}s on this queue have as their counter. */
  public final Object identity;

  /** The position of the last directive that was met. The token's holder's own. */
  private long lastMet = -1;

  public Track(Origin origin, String name, int hardwareQueue, Object identity) {
    this.origin = origin;
    this.name = name;
    this.hardwareQueue = hardwareQueue;
    this.identity = identity;
  }

  /** Never the command itself, which must not stay reachable. */
  public static Object labelOf(Object command) {
    Object inner = command instanceof Wrapper wrapper ? wrapper.wrapped() : null;
    if (inner != null) {
      return labelOf(inner);
    }
    String label = command instanceof Labelled labelled ? labelled.label() : null;
    return label != null ? label : command.getClass();
  }

  public void enqueued(long time, long position, Object label) {
    write(Kind.ENQUEUED, time, Thread.currentThread().getId(), position, 1, label);
  }

  public void dispatched(long time, long position, int slots) {
    write(Kind.DISPATCHED, time, time, position, slots, null);
  }

  public void placed(long position, int index) {
    writeNow(Kind.PLACED, position, index, null);
  }

  public void completed(long dispatchedAt, long position, int slots) {
    write(Kind.COMPLETED, dispatchedAt, System.nanoTime(), position, slots, null);
  }

  public void ran(long deviceStart, long deviceEnd, long position) {
    write(Kind.RAN, deviceStart, deviceEnd, position, 1, null);
  }

  public void stamped(long askedAt, long position, long reading) {
    write(Kind.STAMPED, askedAt, System.nanoTime(), position, 1, reading);
  }

  public void skipped(long position, int commands) {
    writeNow(Kind.SKIPPED, position, commands, null);
  }

  /** The token's holder only, which may come to one directive in many turns. */
  public boolean hasMet(long position) {
    return lastMet == position;
  }

  /** The token's holder only. */
  public void met(long position, Note note) {
    lastMet = position;
    writeNow(Kind.MET, position, 1, note);
  }

  public void passed(long position) {
    writeNow(Kind.PASSED, position, 1, null);
  }

  /** The mark is null for a wait for room. */
  public void blocked(@Nullable Mark awaited) {
    Thread thread = Thread.currentThread();
    writeNow(Kind.BLOCKED, thread.getId(), 0, new Blocked(thread.getName(), awaited));
  }

  public void resumed() {
    writeNow(Kind.RESUMED, Thread.currentThread().getId(), 0, null);
  }

  public void fault(long position, String what) {
    writeNow(Kind.FAULT, position, 0, what);
  }

  private void writeNow(Kind kind, long position, int count, @Nullable Object subject) {
    long now = System.nanoTime();
    write(kind, now, now, position, count, subject);
  }

  private void write(
      Kind kind, long start, long end, long position, int count, @Nullable Object subject) {
    origin.recorder.buffer().write(kind, this, start, end, position, count, subject);
  }
}
