package dev.fenceline.executor.lifecycle;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An executor's {@link AttachedWork}. Like a queue, each is held weakly, so that one which its user
 * has dropped without a close can be collected. Lock-free.
 */
public final class Attachments<C> {
  // Any thread changes these.
  private final ConcurrentSkipListSet<Entry> entries = new ConcurrentSkipListSet<>();
  private final ReferenceQueue<AttachedWork<C>> dropped = new ReferenceQueue<>();
  private final AtomicLong serials = new AtomicLong();

  Attachments() {}

  /** In the order attached. */
  List<AttachedWork<C>> list() {
    List<AttachedWork<C>> found = new ArrayList<>();
    for (Entry entry : entries) {
      AttachedWork<C> work = entry.get();
      if (work != null) {
        found.add(work);
      }
    }
    return found;
  }

  /** Makes an entry that is not listed yet. */
  Entry newEntry(AttachedWork<C> work) {
    return new Entry(work);
  }

  void add(Entry entry) {
    for (Reference<?> gone = dropped.poll(); gone != null; gone = dropped.poll()) {
      ((Attachments<?>.Entry) gone).remove();
    }
    entries.add(entry);
  }

  /** The place of one piece of work. */
  public final class Entry extends WeakReference<AttachedWork<C>> implements Comparable<Entry> {
    private final long serial = serials.incrementAndGet();

    /** Written by the work, one thread at a time. Only the collector reads it. */
    @SuppressWarnings("unused")
    private @Nullable AttachedWork<C> retained;

    private Entry(AttachedWork<C> work) {
      super(work, dropped);
    }

    /** Keeps work reachable that is waiting, or has failed, and so is on no thread. */
    public void retain(boolean isNeeded) {
      retained = isNeeded ? get() : null;
    }

    /** For work that is closed and has settled. */
    public void remove() {
      entries.remove(this);
    }

    @Override
    public int compareTo(Entry other) {
      return Long.compare(serial, other.serial);
    }
  }
}
